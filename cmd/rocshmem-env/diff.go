package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/diff"
	"github.com/rocshmem-go/rocshmem/internal/jobfile"
	"github.com/rocshmem-go/rocshmem/internal/ranks"
	"github.com/rocshmem-go/rocshmem/internal/report"
	"github.com/rocshmem-go/rocshmem/internal/textfile"
)

const dumpForm = "ranks"

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff FILE...",
		Short: "Compare the effective settings of ranks, or of files",
		Long: `Compare effective settings between the ranks of a dump, or between files. A dump
is the output of 'srun --label env', 'mpirun --tag-output env' or 'mpiexec -l env'.
A FILE of - is standard input.

Unset equals the default, and 4G equals 4294967296, but values that the C++ library
would read differently do not pass. Variables that may differ are only noted.`,
		Example: `  srun --label env | rocshmem-env diff -
  rocshmem-env diff good.sh bad.sh`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("diff needs a dump of ranks or two files, as in 'srun --label env | rocshmem-env diff -'")
			}
			if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
				return errors.New("standard input can be read only once")
			}
			return nil
		},
	}
	forms := jobfile.Forms
	if !slices.Contains(forms, dumpForm) {
		forms = append(slices.Clip(forms), dumpForm)
	}
	format := addChoice(cmd, "format", "text", "output", "text", "json")
	form := addChoice(cmd, "form", "", "read each FILE as", forms...)
	target := addTarget(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		comparison := diff.New(target())
		for _, path := range args {
			if err := addToComparison(comparison, path, form.value); err != nil {
				return err
			}
		}
		result := comparison.Result()
		if result.Ranks+result.Files < 2 {
			return errors.New("nothing to compare: diff needs a dump of at least two ranks, or two files")
		}
		if format.value == "json" {
			return cmp.Or(report.NewComparison(result).Write(os.Stdout), verdict(result.Findings, false))
		}
		return cmp.Or(write(styleFor(os.Stdout).Findings(result.Findings)+result.Summary()+"\n"), verdict(result.Findings, false))
	}
	return cmd
}

// addToComparison streams a dump, which may be far larger than any other file.
func addToComparison(c *diff.Comparison, path, form string) error {
	name, in := "<stdin>", os.Stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		name, in = path, f
	}
	text, marked := textfile.Decode(in)
	head, err := text.Peek(ranks.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	if form == dumpForm || form == "" && ranks.Recognize(head) {
		dump, err := ranks.Read(name, text)
		if err == nil {
			c.AddDump(name, dump)
		}
		return err
	}
	file, err := textfile.Read(name, text)
	if err != nil {
		return err
	}
	file.Marked = marked
	j, err := jobfile.Read(file, form)
	if err == nil {
		c.AddJob(name, j)
	}
	return err
}
