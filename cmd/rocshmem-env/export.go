package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/check"
	"github.com/rocshmem-go/rocshmem/internal/cxx"
	"github.com/rocshmem-go/rocshmem/internal/export"
	"github.com/rocshmem-go/rocshmem/internal/job"
)

func newExport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print what is set, in the spelling that the C++ library reads right",
		Example: `  eval "$(rocshmem-env export)"
  mpirun $(rocshmem-env export --format mpirun) ./app`,
		Args: cobra.NoArgs,
	}
	format := addChoice(cmd, "format", export.Formats[0], "output", export.Formats...)
	target := addTarget(cmd)

	cmd.RunE = func(*cobra.Command, []string) error {
		j := job.FromEnviron(os.Environ())
		if err := warn(check.Respelled(check.Job(j, target()))); err != nil {
			return err
		}
		cfg, settings := check.Settings(j.Launches[0])
		var set []string
		for _, s := range settings {
			if s.Set && s.Unresolved == "" {
				set = append(set, s.Name+"="+s.Value)
			}
		}
		// After an eval, another name must not be left with a misread value.
		for _, v := range j.Launches[0].Vars {
			if declared, ok := config.Registry().Lookup(v.Name); ok && cxx.Knows(declared, v.Name) && v.Unresolved == "" {
				if value, err := declared.Canonical(v.Text); err == nil && cxx.Misreads(declared, v.Text, value) {
					set = append(set, v.Name+"="+value)
				}
			}
		}
		pairs, err := cfg.Environ(set)
		if err != nil {
			return err
		}
		text, err := export.Text(format.value, pairs)
		if err != nil {
			complain(err.Error())
			return errFindings
		}
		for _, caveat := range export.Caveats(format.value, pairs) {
			complain("warning: " + caveat)
		}
		return write(text)
	}
	return cmd
}
