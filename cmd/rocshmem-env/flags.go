package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// choice is a flag with a fixed set of values.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "word" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, strings.ToLower(value)) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	c.value = strings.ToLower(value)
	return nil
}

func addChoice(cmd *cobra.Command, name, initial, usage string, allowed ...string) *choice {
	c := &choice{initial, allowed}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(allowed, ", "))
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return c
}

// releases is the flag --rocm. Only diff has a use for more than the last one.
type releases struct{ all []release.Release }

func (r *releases) Type() string   { return "release" }
func (r *releases) String() string { return r.last().String() }

func (r *releases) Set(name string) error {
	parsed, err := release.Parse(name)
	if err == nil {
		r.all = append(r.all, parsed)
	}
	return err
}

func (r *releases) last() release.Release {
	if len(r.all) == 0 {
		return release.None
	}
	return r.all[len(r.all)-1]
}

func addRelease(cmd *cobra.Command) *releases {
	r := &releases{}
	cmd.Flags().Var(r, "rocm", "`RELEASE` of the C++ library: "+strings.Join(release.Names(), ", "))
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("rocm", cobra.FixedCompletions(release.Names(), cobra.ShellCompDirectiveNoFileComp))
	return r
}

// library holds the flags that say which library a job runs.
type library struct {
	target *choice
	rocm   *releases
}

func addLibrary(cmd *cobra.Command) library {
	return library{addChoice(cmd, "target", string(rules.CXX), "library that the job runs", string(rules.CXX), string(rules.Go)), addRelease(cmd)}
}

// named returns what the flags say.
func (l library) named() rules.Options {
	return rules.Options{Target: rules.Target(l.target.value), Choice: release.Name(l.rocm.last())}
}

// choose returns the options for j, and says which release it took if no flag
// names one. here means that j runs in this process's environment.
func (l library) choose(j job.Job, here bool) rules.Options {
	var host envvar.Source
	if here {
		host = envvar.Process()
	}
	return announced(rules.Choose(l.named(), j, host))
}

func announced(o rules.Options) rules.Options {
	if notice := o.Notice(); notice != "" {
		complain("note: " + notice)
	}
	return o
}
