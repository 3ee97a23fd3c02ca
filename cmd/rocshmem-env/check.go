package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/check"
)

// checking holds the choices of check.
type checking struct {
	check.Options
	files     files
	paths     []string
	format    string
	fix, diff bool
	stdin     bool // is among the paths
}

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find values that are invalid or misread, typos and former names",
		Long: `Find values that are invalid or misread, typos and former names, in the
environment, in any text file, or in all files of a folder. Shell and sbatch scripts,
.env files, Dockerfiles, Kubernetes and Compose files and Python are followed to what
each launch gets; in other files each literal value is checked. Nothing in a file is
run. A PATH of - is standard input.

The nearest .rocshmem-env.yaml gives defaults for the flags. The comment
"rocshmem-env: allow CODE" silences a finding on its line, or on the next.`,
		Example: `  rocshmem-env check job.sbatch
  rocshmem-env check --fix .`,
		Args: stdinOnce,
	}
	var c checking
	format := addChoice(cmd, "format", "text", "output", "text", "json", "github", "sarif")
	failOn := addChoice(cmd, "fail-on", "", "the least severity that fails (default error)", "error", "warning", "note")
	strict := cmd.Flags().Bool("strict", false, "fail on warnings too, as --fail-on warning")
	cmd.Flags().StringSliceVar(&c.Allow, "allow", nil, "silence a `CODE`, a variable's name or a pattern of names; may be repeated")
	cmd.Flags().BoolVar(&c.fix, "fix", false, "rewrite the literals whose meaning is sure, where that is safe")
	cmd.Flags().BoolVar(&c.UnsafeFixes, "unsafe-fixes", false, "with --fix or --diff, also make the edits that may change another use of the value")
	cmd.Flags().BoolVar(&c.diff, "diff", false, "print the edits of --fix as a unified diff")
	cmd.Flags().BoolVar(&c.ForceExclude, "force-exclude", false, "pass over a named file as within a folder: if it is ignored, excluded, binary or without settings")
	filename := cmd.Flags().String("stdin-filename", "", "check standard input as the file at this `PATH`, which need not exist")
	library, pick, more := addLibrary(cmd), addPicker(cmd), addVariablesAndTrack(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.format, c.Form, c.Launch, c.FailOn = format.value, pick.form.value, *pick.which, check.Severity(failOn.value)
		if *strict && c.FailOn != check.Note {
			c.FailOn = check.Warning
		}
		c.ROCm, c.Target = library.flags().ROCm, library.flags().Target
		c.Variables, c.Track = more.variables, more.track
		for _, arg := range args {
			c.paths = append(c.paths, filepath.ToSlash(arg))
		}
		if i := slices.Index(args, "-"); i >= 0 {
			c.paths[i], c.stdin = stdinName, true
		}
		if *filename != "" {
			if len(args) > 1 || len(args) == 1 && !c.stdin {
				return errors.New("--stdin-filename takes no PATH but -")
			}
			var err error
			if c.files, err = withUnsaved(*filename); err != nil {
				return err
			}
			c.paths, c.stdin = []string{filepath.ToSlash(*filename)}, true
		}
		return c.run(cmd.Context())
	}
	return cmd
}

func (c checking) check(ctx context.Context) (*check.Result, error) {
	if len(c.paths) == 0 {
		return check.Process(ctx, c.Options)
	}
	return check.Paths(ctx, c.files, c.paths, c.Options)
}

func (c checking) run(ctx context.Context) error {
	switch {
	case c.fix && c.stdin, (c.fix || c.diff) && len(c.paths) == 0:
		return errors.New("--fix and --diff need a file or a folder; for the environment, see 'rocshmem-env export'")
	case c.UnsafeFixes && !c.fix && !c.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case c.diff && c.format != "text":
		return errors.New("--diff prints a diff, so it takes no --format")
	}
	result, err := c.check(ctx)
	if err != nil {
		return err
	}
	out, pending, trouble := os.Stdout, false, false
	changes := result.Changes()
	if c.diff {
		if err := printDiff(changes); err != nil {
			return err
		}
		out, pending = os.Stderr, len(changes) > 0 && !c.fix
	}
	if c.fix && len(changes) > 0 { // only what is left is reported
		trouble = !save(changes)
		if result, err = c.check(ctx); err != nil {
			return err
		}
		changes = result.Changes()
	}
	if c.fix && len(changes) == 0 {
		explainUnfixed(result.Findings)
	}
	if len(c.paths) == 0 && result.Settings == 0 {
		complain("note: with no PATH, only the environment is checked; 'rocshmem-env check .' checks this folder")
	}
	for _, notice := range result.Notices {
		complain("note: " + notice)
	}
	for _, err := range result.Unreadable {
		complain(err.Error())
	}
	if result.Files > 0 || len(result.Unreadable) == 0 || len(c.paths) > 1 || c.format == "sarif" {
		if err := result.Write(out, c.format); err != nil {
			return err
		}
	}
	switch {
	case trouble || len(result.Unreadable) > 0:
		return exitCode(2)
	case result.Failed || pending:
		return errFindings
	}
	return nil
}
