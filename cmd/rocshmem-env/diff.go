package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/printout"
)

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff FILE...",
		Short: "Compare the effective settings of ranks, or of files",
		Long: `Compare effective settings between the ranks of a dump, or between files. A dump
is labelled output of env or 'export -p', as from 'srun --label env', mpirun,
torchrun, pdsh or kubectl. A file may be a log with the C++ library's printout.
A FILE of - is standard input.

Unset equals the default, and 4G equals 4294967296, but values that the C++ library
would read differently do not pass. Variables that may differ are only noted,
unless --strict is given.

With --rocm twice, it says what a change of release does to files, or to all
jobs of a folder.`,
		Example: `  srun --label env | rocshmem-env diff -
  rocshmem-env diff good.sh bad.sh
  rocshmem-env diff --strict slurm-123.out slurm-124.out
  rocshmem-env diff --rocm OLD --rocm NEW .`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("diff needs a dump of ranks, two files, or with --rocm twice any file or folder")
			}
			return stdinOnce(nil, args)
		},
	}
	format := addChoice(cmd, "format", "text", "output", "text", "json")
	strict := cmd.Flags().Bool("strict", false, "fail on any difference, also in a variable that may differ between PEs")
	form := addForm(cmd)
	library, more := addLibrary(cmd), addVariablesAndTrack(cmd)
	library.rocm.several = true

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(library.rocm.all) > 1 {
			u := upgrading{library: library, form: form.value, json: format.value == "json", strict: *strict}
			return u.run(cmd.Context(), args)
		}
		c, err := more.catalog(args)
		if err != nil {
			return err
		}
		var inputs []audit.Source
		all := &fact.Facts{} // for its hints
		for _, path := range args {
			in, err := readInput(path, form.value, c)
			if err != nil {
				return err
			}
			if in.Followed() != nil {
				return in.Followed()
			}
			inputs, all.Files = append(inputs, in), append(all.Files, in.Files...)
			if len(inputs) == 1 { // a large dump's are not copied
				all.Assignments = slices.Clip(in.Assignments)
			} else {
				all.Assignments = append(all.Assignments, in.Assignments...)
			}
		}
		o, err := library.choose(all, args, false)
		if err != nil {
			return err
		}
		result, err := compare(inputs, o, *strict)
		if err != nil {
			return err
		}
		doc := output.NewDocument(nil, result.Findings, o.Choice)
		doc.Compared = output.Object{"ranks": result.Ranks, "files": result.Files}
		doc.Differences = append([]diff.Difference{}, result.Differences...)
		return report(format.value == "json", doc, output.StyleFor(os.Stdout).Findings(result.Findings)+result.Summary()+"\n")
	}
	return cmd
}

func compare(inputs []audit.Source, o rocshmem.Options, strict bool) (diff.Result, error) {
	var sources []diff.Source
	for _, in := range inputs {
		switch main := in.Main(); {
		case in.Formless():
			return diff.Result{}, fmt.Errorf("%s: is no job file or dump, and %w", in.Name, printout.ErrAbsent)
		case strict && main.IsOpen() && len(main.Env) == 0:
			return diff.Result{}, fmt.Errorf("%s: --strict has nothing to compare, since none of its settings are known; "+
				"a log tells them with ROCSHMEM_DEBUG_LEVEL=ENV", in.Name)
		}
		sources = append(sources, diff.Source{Name: in.Name, Facts: in.Facts})
	}
	return o.Compare(sources, inputs[0].Catalog, strict)
}
