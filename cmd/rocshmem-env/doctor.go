package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/doctor"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func newDoctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [FILE]",
		Short: "Hold the settings against this host",
		Long: `Show this host's GPUs and NICs, the NIC closest to each GPU, the bootstrap
interface, which backends can run, and the installed C++ library. Then report what
check does, and the settings that do not fit the host. It needs no GPU or NIC, and
opens no network connection.`,
		Args: cobra.MaximumNArgs(1),
	}
	format := addChoice(cmd, "format", "text", "output", "text", "json")
	library, pick := addLibrary(cmd), addPicker(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		in, err := pick.one(args)
		if err != nil {
			return err
		}
		named, err := library.named(args)
		if err != nil {
			return err
		}
		// A file that loads a module of its own knows better than the host's default.
		o := announced(rocshmem.Choose(rocshmem.Choose(named, in.Facts, nil), &fact.Facts{}, envvar.Process()))
		cfg, settings := rocshmem.Config(in.Main()), rocshmem.Settings(in.Main(), o)
		findings, style := in.Findings(o), output.StyleFor(os.Stdout)
		var text string
		var shown output.Object
		switch host, err := doctor.Probe(cfg); {
		case errors.Is(err, errors.ErrUnsupported):
			complain("note: only Linux is examined, and not by a static build; these are the findings of check")
		case err != nil:
			return err
		default:
			findings = append(findings, host.Findings(in.Main(), o)...)
			finding.Sort(findings)
			text, shown = host.Report(style, cfg, o.Release)
		}
		about, installed := doctor.Library(style, release.FindInstalled(envvar.Process()))
		doc := output.NewDocument(settings, findings, o.Choice)
		doc.Host, doc.Library = shown, installed
		return report(format.value == "json", doc, text+about+style.Findings(findings)+output.Summary(findings)+"\n")
	}
	return cmd
}
