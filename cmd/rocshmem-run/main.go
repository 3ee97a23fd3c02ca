// Command rocshmem-run runs a kernel of a HIP file on several PEs, with no Go program. On the
// CPU it finds races and bad accesses. See docs/races.md, or run it with --help.
package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
	"github.com/rocshmem-go/rocshmem/internal/version"
)

// options is the command line.
type options struct {
	pes, shared      int
	grid, block      []int
	defines, folders []string
	print            []string
	noSanitize       bool
	file, kernel     string
	arguments        []string
}

// A jobFailure ends the program with 1. Any other error is wrong usage or bad input, and ends it with 2.
type jobFailure struct{ error }

func main() {
	err := newCommand().Execute()
	if err == nil {
		return
	}
	var lines []string
	for line := range strings.Lines(err.Error()) {
		lines = append(lines, quote.Terminal(strings.TrimSuffix(line, "\n")))
	}
	if _, failed := errors.AsType[jobFailure](err); failed {
		fmt.Fprintln(os.Stderr, strings.Join(lines, "\n"))
		os.Exit(1)
	}
	fmt.Fprintln(os.Stderr, "rocshmem-run:", strings.Join(lines, "\n"))
	os.Exit(2)
}

var negative = regexp.MustCompile(`^unknown shorthand flag: '[0-9.]'`)

func flagError(_ *cobra.Command, err error) error {
	if negative.MatchString(err.Error()) {
		return errors.New("put -- before the file if an argument is negative")
	}
	text, _, _ := strings.Cut(err.Error(), ": strconv.")
	return errors.New(text + "; see 'rocshmem-run --help'")
}

func newCommand() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "rocshmem-run [flags] FILE KERNEL [ARGUMENT...]",
		Short: "Run a kernel of a HIP file, and find its races",
		Long: `Run a kernel of a HIP file on each of several PEs. On the CPU, find its races
and bad accesses too. Give one argument for each of the kernel's parameters:

  [64]          for a pointer: a symmetric buffer of 64 zeroes
  [64]=1,2,3    the same, filled with those values, over and over
  float[64]     the same, with a type, for a void * or to fill structs
  7, 0.5, true  for a number or a bool
  team          for a rocshmem_team_t: the team of all PEs

A value may be "rank", which is the PE's number, and in a buffer "index".
Put -- before the file if an argument is negative.

The exit code is 0 if all went well, 1 if the job failed or a race was found,
and 2 for wrong usage or a file that does not compile. With --no-sanitize, a
kernel that overruns a local array can crash the process.`,
		Example: `  rocshmem-run -n 4 --print box ring.hip ring '[1]'
  rocshmem-run --grid 8 --block 256 -D TILE=32 app.hip scale '[4096]=index' 0.5 team`,
		Version:       version.String(),
		SilenceErrors: true, SilenceUsage: true, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("name a file and a kernel in it; see 'rocshmem-run --help'")
			}
			o.file, o.kernel, o.arguments = args[0], args[1], args[2:]
			return run(cmd.Context(), o, cmd.OutOrStdout())
		},
	}
	cmd.SetFlagErrorFunc(flagError)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVarP(&o.pes, "pes", "n", 2, "the number of PEs")
	flags.IntSliceVar(&o.grid, "grid", []int{1}, "blocks in the grid, as `X[,Y[,Z]]`")
	flags.IntSliceVar(&o.block, "block", []int{1}, "threads in a block, as `X[,Y[,Z]]`")
	flags.IntVar(&o.shared, "shared", 0, "`bytes` of dynamic __shared__ memory for each block")
	flags.StringArrayVarP(&o.defines, "define", "D", nil, "define a macro, as `NAME[=VALUE]`")
	flags.StringArrayVarP(&o.folders, "include", "I", nil, "also look for headers in this `folder`")
	flags.StringSliceVar(&o.print, "print", nil, "afterwards print these `buffers`, by name or by position from 1")
	flags.BoolVar(&o.noSanitize, "no-sanitize", false, "do not look for races and bad accesses")
	return cmd
}
