package main

import (
	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/export"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
)

func newExport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Print what is set, in the spelling that the C++ library reads right",
		Example: `  eval "$(rocshmem-env export)"
  mpirun $(rocshmem-env export --format mpirun) ./app`,
		Args: cobra.MaximumNArgs(1),
	}
	format := addChoice(cmd, "format", export.Formats[0], "output", export.Formats...)
	library, pick := addLibrary(cmd), addPicker(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		in, err := pick.one(args)
		if err != nil {
			return err
		}
		o, err := library.choose(in.Facts, args, len(args) == 0)
		if err != nil {
			return err
		}
		if err := warn(in.Exported(o)); err != nil {
			return err
		}
		pairs := rocshmem.Pairs(in.Main(), o)
		text, err := export.Text(format.value, pairs)
		if err != nil {
			complain(err.Error())
			return errFindings
		}
		for _, caveat := range export.Caveats(format.value, pairs) {
			complain("warning: " + caveat)
		}
		return write(text)
	}
	return cmd
}
