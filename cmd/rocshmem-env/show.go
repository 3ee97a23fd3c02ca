package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
)

// showing holds the choices of show.
type showing struct {
	json, changed bool
	category      string
	options       rocshmem.Options
}

func newShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [FILE]",
		Short: "Print every effective setting",
		Long: `Print every effective setting, by category. A * marks one that is set, a ! one
that was refused, and a ? one that cannot be known without running FILE. With a
release that is named or installed, the value is the one that its library ends
with. Findings go to standard error.`,
		Args: cobra.MaximumNArgs(1),
	}
	format := addChoice(cmd, "format", "text", "output", "text", "json")
	category := addChoice(cmd, "category", "", "only", categories()...)
	changed := cmd.Flags().Bool("changed", false, "only settings that are set")
	library, pick, more := addLibrary(cmd), addPicker(cmd), addVariablesAndTrack(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		c, err := more.catalog(args)
		if err != nil {
			return err
		}
		in, err := pick.oneBy(c, args)
		if err != nil {
			return err
		}
		o, err := library.choose(in.Facts, args, len(args) == 0)
		if err != nil {
			return err
		}
		return showing{format.value == "json", *changed, category.value, o}.show(in)
	}
	return cmd
}

func (o showing) show(in audit.Source) error {
	settings := lists.Settings(in.Main(), o.options, in.Catalog)
	isSet := func(s rocshmem.Setting) bool {
		return s.Set || !o.json && s.Certain && s.CXX.From.Name != ""
	}
	// A job that has a list's variables and none of rocSHMEM's is another program's.
	onlyLists := !o.json && o.category == "" && settings[0].Listed &&
		!slices.ContainsFunc(settings, func(s rocshmem.Setting) bool { return !s.Listed && (isSet(s) || s.Unresolved != "") })
	settings = slices.DeleteFunc(settings, func(s rocshmem.Setting) bool {
		return o.changed && !isSet(s) || o.category != "" && s.Category != o.category || onlyLists && !s.Listed
	})
	findings := in.Lenient(o.options)
	if o.json {
		return report(true, output.NewDocument(settings, findings, o.options.Choice), "")
	}
	text := strings.TrimSpace("Every "+o.category) + " setting has its default.\n"
	if in.Main().IsOpen() || len(in.Gaps) > 0 {
		text = "No " + strings.TrimSpace(o.category+" setting") + " is known to be set.\n"
	}
	if len(settings) > 0 {
		text = output.StyleFor(os.Stdout).Table(settings)
	}
	if err := write(text); err != nil {
		return err
	}
	return warn(findings)
}

func categories() []string {
	var names []string
	for _, c := range config.Registry().Categories() {
		names = append(names, c.Name)
	}
	return append(names, rocshmem.OwnCategory)
}
