package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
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

func addTarget(cmd *cobra.Command) func() rules.Target {
	c := addChoice(cmd, "target", string(rules.CXX), "library that the job runs", string(rules.CXX), string(rules.Go))
	return func() rules.Target { return rules.Target(c.value) }
}
