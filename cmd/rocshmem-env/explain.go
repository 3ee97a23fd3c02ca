package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func newExplain() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "explain [NAME|CODE]",
		Short:             "Say all that is known of a name, or of a finding's code",
		Long:              "Say all that is known of one name: a current, a former or a foreign one,\nwith its history by release. Any case will do, and the prefix is optional.\nFor a code, such as misread, say what such a finding means. With neither,\nlist the names and the codes.",
		Example:           "  rocshmem-env explain heap_size",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeName,
	}
	rocm, more := addRelease(cmd), addVariables(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return explainName(args[0], rocm.last(), more)
		}
		c, err := more.catalog([]string{"."})
		if err != nil {
			return err
		}
		return write(output.StyleFor(os.Stdout).Index(lists.Settings(audit.Environ(nil, c).Main(), rocshmem.Options{}, c)))
	}
	return cmd
}

func explainName(typed string, named release.Release, more *listed) error {
	typed, _, _ = strings.Cut(typed, "=")
	if rule, ok := rules.Lookup(typed); ok {
		return write(output.StyleFor(os.Stdout).ExplainRule(rule))
	}
	name := rocshmem.IdentifyTyped(typed)
	isOthers := name.Kind == config.NameUnknown || name.Kind == config.NameUnrelated
	if isOthers || len(more.variables) > 0 {
		c, err := more.catalog([]string{"."})
		if err != nil {
			return err
		}
		switch setting, meant := lists.Find(typed, audit.Environ(os.Environ(), c).Main(), c); {
		case setting.Name != "":
			return write(output.StyleFor(os.Stdout).ExplainSetting(setting))
		case meant != "" && isOthers && name.Current == "":
			complain(fmt.Sprintf("%q is not a known variable; did you mean %s?", typed, meant))
			return errFindings
		}
	}
	if isOthers {
		message := fmt.Sprintf("%q is not a rocSHMEM variable; 'rocshmem-env explain' lists them, and --variables adds others", typed)
		if name.Current != "" {
			message = fmt.Sprintf("%q is not a rocSHMEM variable; did you mean %s?", typed, name.Current)
		}
		complain(message)
		return errFindings
	}
	in := environment()
	o := announced(rocshmem.Choose(rocshmem.Options{Choice: release.Name(named)}, in.Facts, envvar.Process()))
	style := output.StyleFor(os.Stdout)
	var parts []string
	if name.Kind != config.NameCurrent {
		parts = append(parts, style.ExplainName(name, o.Release))
	}
	settings := rocshmem.Settings(in.Main(), o)
	if i := slices.IndexFunc(settings, func(s rocshmem.Setting) bool { return s.Name == name.Current && s.Category != rocshmem.OwnCategory }); i >= 0 {
		parts = append(parts, style.ExplainSetting(settings[i]))
	}
	return write(strings.Join(parts, "\n"))
}

func completeName(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, s := range config.Registry().Settings(config.Default()) {
		short := strings.TrimPrefix(s.Name, rocshmem.Prefix)
		spellings := []string{s.Name, short, strings.ToLower(short), strings.ToLower(s.Name)}
		if i := slices.IndexFunc(spellings, func(n string) bool { return strings.HasPrefix(n, typed) }); i >= 0 && len(args) == 0 {
			names = append(names, cobra.CompletionWithDesc(spellings[i], s.Description))
		}
	}
	for _, rule := range rules.Table {
		if strings.HasPrefix(string(rule.Code), typed) && typed != "" && len(args) == 0 {
			names = append(names, cobra.CompletionWithDesc(string(rule.Code), rule.Summary))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
