package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

func newExec() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec [flags] -- COMMAND [ARG...]",
		Short: "Check and respell the settings, then become COMMAND",
		Long: `Check the settings, respell them as export does, and become COMMAND. With an
invalid value or a conflict, COMMAND does not start. As in a shell, the exit code
is 127 if COMMAND is not found, and 126 if it cannot be run.`,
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
	library, pick := addLibrary(cmd), addPicker(cmd)

	cmd.RunE = func(_ *cobra.Command, args []string) error {
		j, base := job.FromEnviron(os.Environ()), os.Environ()
		var paths []string
		if cmd.Flags().Changed("file") {
			paths = []string{*file}
			var err error
			if j, err = pick.one(paths); err != nil {
				return err
			}
			j.Launches[0], base = overlay(j.Launches[0], base)
		}
		o, err := library.choose(j, paths, true)
		if err != nil {
			return err
		}
		if err := warn(rules.Respelled(j, o)); err != nil {
			complain(args[0] + " was not started")
			return err
		}
		return start(args, rules.Environ(j.Main(), o, base))
	}
	return cmd
}

// overlay puts a file's launch over an environment. A setting of the file
// replaces that of the environment under each of its names.
func overlay(launch job.Launch, environ []string) (job.Launch, []string) {
	mainName := func(name string) string {
		v, _ := config.Registry().Lookup(name)
		return cmp.Or(v.Name, name)
	}
	own := launch.Vars
	environ = slices.DeleteFunc(environ, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(own, func(v job.Var) bool { return mainName(v.Name) == mainName(name) })
	})
	launch.Vars = slices.Concat(job.FromEnviron(environ).Main().Vars, own)
	for _, v := range own {
		if v.Unresolved == "" {
			environ = append(environ, v.Name+"="+v.Text)
		}
	}
	return launch, environ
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
