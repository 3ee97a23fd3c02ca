package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/check"
	"github.com/rocshmem-go/rocshmem/internal/finding"
	"github.com/rocshmem-go/rocshmem/internal/job"
	"github.com/rocshmem-go/rocshmem/internal/report"
)

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Find values that are invalid or misread, typos and former names",
		Args:  cobra.NoArgs,
	}
	format := addChoice(cmd, "format", "text", "output", "text", "json", "github")
	strict := cmd.Flags().Bool("strict", false, "fail on warnings too")
	allowed := cmd.Flags().StringSlice("allow", nil, "report nothing about this `NAME`; may be repeated")
	target := addTarget(cmd)

	cmd.RunE = func(*cobra.Command, []string) error {
		j := job.FromEnviron(os.Environ())
		findings := without(*allowed, check.Job(j, target()))
		var err error
		switch format.value {
		case "json":
			_, settings := check.Settings(j.Launches[0])
			err = report.NewDocument(settings, findings).Write(os.Stdout)
		case "github":
			err = write(report.GitHub(findings))
		default:
			err = write(styleFor(os.Stdout).Findings(findings) + report.Summary(findings) + "\n")
		}
		return cmp.Or(err, verdict(findings, *strict))
	}
	return cmd
}

// without drops the findings about names, in any case and with or without the prefix.
func without(names []string, findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return name != "" && (strings.EqualFold(name, f.Name) || strings.EqualFold(prefix+name, f.Name))
		})
	})
}
