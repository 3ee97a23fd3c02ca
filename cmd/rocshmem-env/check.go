package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Find values that are invalid or misread, typos and former names",
		Long: `Find values that are invalid or misread, typos and former names, in the
environment or in any text file. Shell and sbatch scripts, .env files, Dockerfiles,
Kubernetes and Compose files and Python are followed to what each launch gets; in
other files each literal value is checked. Nothing in a file is run. A FILE of - is
standard input.`,
		Args: stdinOnce,
	}
	format := addChoice(cmd, "format", "text", "output", "text", "json", "github")
	strict := cmd.Flags().Bool("strict", false, "fail on warnings too")
	allowed := cmd.Flags().StringSlice("allow", nil, "report nothing about this `NAME`; may be repeated")
	library, pick := addLibrary(cmd), addPicker(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var findings []finding.Finding
		var settings []rules.Setting
		var only rules.Options // of a lone source
		unreadable := false
		for i := range max(len(args), 1) {
			j, err := pick.read(args[i:])
			if err != nil { // the other files are still worth checking
				complain(err.Error())
				unreadable = true
				continue
			}
			launch, err := j.Pick(*pick.which)
			if err != nil {
				return err
			}
			if *pick.which != "" {
				j = j.Only(launch)
			}
			o := library.choose(j, len(args) == 0)
			findings = append(findings, rules.Job(j, o)...)
			if len(args) <= 1 && format.value == "json" {
				_, settings = rules.Settings(launch, o)
				only = o
			}
		}
		if unreadable && len(args) == 1 {
			return exitCode(2)
		}
		findings = without(*allowed, finding.Tidy(findings))
		var err error
		switch {
		case format.value == "json":
			err = output.NewDocument(settings, findings).By(only.Choice).Write(os.Stdout)
		case format.value == "github":
			err = write(output.GitHub(findings))
		case unreadable:
			err = write(styleFor(os.Stdout).Findings(findings))
		default:
			err = write(styleFor(os.Stdout).Findings(findings) + output.Summary(findings) + "\n")
		}
		if unreadable {
			return cmp.Or[error](err, exitCode(2))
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
