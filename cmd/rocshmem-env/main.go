// Command rocshmem-env prints and checks the ROCSHMEM_* settings of an
// environment or a job file. See docs/command.md, or run it with --help.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
	"github.com/rocshmem-go/rocshmem/internal/version"
)

// exitCode ends the program with no further message. Any other error is wrong
// usage or unreadable input, and ends it with 2.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

const errFindings = exitCode(1)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	root := newRoot()
	root.SetArgs(args)
	err := root.Execute()
	code, told := errors.AsType[exitCode](err)
	if err != nil && !told {
		complain(err.Error())
		return 2
	}
	return int(code)
}

func complain(message string) { fmt.Fprintln(os.Stderr, "rocshmem-env:", quote.Terminal(message)) }

func newRoot() *cobra.Command {
	root := newShow()
	root.Use = "rocshmem-env"
	root.Short = "Print and check the ROCSHMEM_* settings of a job"
	root.Long = `Print and check the ROCSHMEM_* settings of a job. With no command, it runs show.

The exit code is 0 with no error, 1 with one, and 2 for wrong usage or a file
that cannot be read.`
	root.Example = `  rocshmem-env --changed
  ROCSHMEM_HEAP_SIZE=8GB rocshmem-env check
  rocshmem-env check job.sbatch
  srun --label env | rocshmem-env diff -
  rocshmem-env exec -- ./app`
	root.Args = noUnknownCommand
	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(newShow(), newCheck(), newExplain(), newExport(), newExec(), newDiff(), newDoctor())
	if slices.Contains(os.Args, "completion") { // cobra would add it later, and take any shell's name
		root.InitDefaultCompletionCmd("completion")
		if completion, _, err := root.Find([]string{"completion"}); err == nil {
			completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	return root
}

func noUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := os.Stat(args[0]); err == nil {
		return fmt.Errorf("a file needs a command, as in 'rocshmem-env check %s'", args[0])
	}
	root.SuggestionsMinimumDistance = 2
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], near[0])
	}
	return fmt.Errorf("unknown command %q; see 'rocshmem-env --help'", args[0])
}
