package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/check"
	"github.com/rocshmem-go/rocshmem/internal/job"
	"github.com/rocshmem-go/rocshmem/internal/report"
)

func newShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show",
		Short: "Print every effective setting",
		Long: `Print every effective setting, by category. A * marks one that is set, and a !
one that was refused and keeps its default. Findings go to standard error.`,
		Args: cobra.NoArgs,
	}
	format := addChoice(cmd, "format", "text", "output", "text", "json")
	category := addChoice(cmd, "category", "", "only", categories()...)
	changed := cmd.Flags().Bool("changed", false, "only settings that are set")
	target := addTarget(cmd)

	cmd.RunE = func(*cobra.Command, []string) error {
		j := job.FromEnviron(os.Environ())
		_, settings := check.Settings(j.Launches[0])
		settings = slices.DeleteFunc(settings, func(s check.Setting) bool {
			return *changed && !s.Set || category.value != "" && s.Category != category.value
		})
		findings := check.Lenient(check.Job(j, target()))
		if format.value == "json" {
			return cmp.Or(report.NewDocument(settings, findings).Write(os.Stdout), verdict(findings, false))
		}
		text := strings.TrimSpace("Every "+category.value) + " setting has its default.\n"
		if len(settings) > 0 {
			text = styleFor(os.Stdout).Table(settings)
		}
		return cmp.Or(write(text), warn(findings))
	}
	return cmd
}

func categories() []string {
	var names []string
	for _, c := range config.Registry().Categories() {
		names = append(names, c.Name)
	}
	return names
}
