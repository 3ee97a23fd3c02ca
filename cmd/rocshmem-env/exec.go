package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
)

func newExec() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec [flags] -- COMMAND [ARG...]",
		Short: "Check and respell the settings, then become COMMAND",
		Long: `Check the settings, respell them as export does, and become COMMAND. With an
invalid value or a conflict, COMMAND does not start, and with --strict any warning
stops it too. As in a shell, the exit code is 127 if COMMAND is not found,
and 126 if it cannot be run.`,
		Example: "  ROCSHMEM_HEAP_SIZE=8GB srun rocshmem-env exec -- ./app",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("exec needs a command, as in 'rocshmem-env exec -- ./app'")
			}
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false)
	file := cmd.Flags().String("file", "", "put the settings of this `FILE` over the environment")
	strict := cmd.Flags().Bool("strict", false, "do not start COMMAND if there is any warning")
	library, pick := addLibrary(cmd), addPicker(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		in, base := environment(), os.Environ()
		var paths []string
		if cmd.Flags().Changed("file") {
			paths = []string{*file}
			var err error
			if in, err = pick.one(paths); err != nil {
				return err
			}
			in, base = in.Over(base)
		}
		o, err := library.choose(in.Facts, paths, true)
		if err != nil {
			return err
		}
		found := in.Exported(o)
		if warn(found) != nil || *strict && finding.Count(found, finding.Warning) > 0 {
			complain(args[0] + " was not started")
			return errFindings
		}
		return start(args, rocshmem.Environ(in.Main(), o, base))
	}
	return cmd
}

func start(args, environ []string) error {
	path, err := exec.LookPath(args[0])
	if err == nil || errors.Is(err, exec.ErrDot) { // a shell honours "." in PATH too
		err = become(path, args, environ)
	}
	if _, ran := errors.AsType[exitCode](err); ran || err == nil {
		return err
	}
	complain(err.Error())
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return exitCode(127)
	}
	return exitCode(126)
}
