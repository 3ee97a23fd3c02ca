package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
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

// releases is the flag --rocm.
type releases struct {
	all     []release.Release
	several bool // may be given
}

func (r *releases) Type() string   { return "release" }
func (r *releases) String() string { return r.last().String() }

func (r *releases) Set(name string) error {
	parsed, err := release.Parse(name)
	if err == nil && !r.several && len(r.all) > 0 && parsed != r.last() {
		return errors.New("only 'rocshmem-env diff' takes two releases")
	}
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
	return library{addChoice(cmd, "target", "", "library that the job runs (default cxx)", string(rocshmem.CXX), string(rocshmem.Go)), addRelease(cmd)}
}

// flags returns what the flags say.
func (l library) flags() policy.Choices {
	return policy.Choices{ROCm: l.rocm.String(), Target: l.target.value}
}

// named returns what the flags say, or else the policy that is nearest to the first of paths.
func (l library) named(paths []string) (rocshmem.Options, error) {
	p, err := nearestPolicy(paths)
	if err != nil {
		return rocshmem.Options{}, err
	}
	return l.flags().Or(p.Choices).Library(), nil
}

// choose returns the options for a source that was read from paths, and says which release it
// took if none is named. here means that its job runs in this process's environment.
func (l library) choose(f *fact.Facts, paths []string, here bool) (rocshmem.Options, error) {
	var host envvar.Source
	if here {
		host = envvar.Process()
	}
	o, err := l.named(paths)
	if err != nil {
		return o, err
	}
	return announced(rocshmem.Choose(o, f, host)), nil
}

func announced(o rocshmem.Options) rocshmem.Options {
	if notice := o.Notice(); notice != "" {
		complain("note: " + notice)
	}
	return o
}
