package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

const prefix = "ROCSHMEM_"

func newExplain() *cobra.Command {
	return &cobra.Command{
		Use:               "explain NAME",
		Short:             "Say all that is known of one name",
		Long:              "Say all that is known of one name: a current, a former or a foreign one.\nAny case will do, and the prefix is optional.",
		Example:           "  rocshmem-env explain heap_size",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeName,
		RunE:              func(_ *cobra.Command, args []string) error { return explain(args[0]) },
	}
}

func explain(typed string) error {
	typed, _, _ = strings.Cut(typed, "=")
	name := identify(typed)
	if name.Kind == config.NameUnknown || name.Kind == config.NameUnrelated {
		message := fmt.Sprintf("%q is not a rocSHMEM variable; 'rocshmem-env show' lists them", typed)
		if name.Current != "" {
			message = fmt.Sprintf("%q is not a rocSHMEM variable; did you mean %s?", typed, name.Current)
		}
		complain(message)
		return errFindings
	}
	style := styleFor(os.Stdout)
	var parts []string
	if name.Kind != config.NameCurrent {
		parts = append(parts, style.ExplainName(name))
	}
	_, settings := rules.Settings(job.FromEnviron(os.Environ()).Launches[0], rules.Options{})
	if i := slices.IndexFunc(settings, func(s rules.Setting) bool { return s.Name == name.Current }); i >= 0 {
		parts = append(parts, style.ExplainSetting(settings[i]))
	}
	return write(strings.Join(parts, "\n"))
}

// identify prefers a name as it was typed: RO_NET_CPU_QUEUE is a former name.
func identify(typed string) config.NameInfo {
	upper := strings.ToUpper(strings.ReplaceAll(typed, "-", "_"))
	if name := config.Identify(prefix + upper); name.Kind == config.NameAlias {
		return name
	}
	for _, candidate := range []string{upper, prefix + upper} {
		for _, n := range config.Names() {
			if strings.EqualFold(n.Name, candidate) {
				return n
			}
		}
	}
	if name := config.Identify(upper); name.Kind != config.NameUnrelated {
		return name
	}
	return config.Identify(prefix + upper)
}

func completeName(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, s := range config.Registry().Settings(config.Default()) {
		short := strings.TrimPrefix(s.Name, prefix)
		spellings := []string{s.Name, short, strings.ToLower(short), strings.ToLower(s.Name)}
		if i := slices.IndexFunc(spellings, func(n string) bool { return strings.HasPrefix(n, typed) }); i >= 0 && len(args) == 0 {
			names = append(names, cobra.CompletionWithDesc(spellings[i], s.Description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
