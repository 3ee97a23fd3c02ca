//go:build !unix

package main

import (
	"errors"
	"os"
	"os/exec"
)

// become runs the command and passes on its exit code, since this system cannot
// replace a process.
func become(path string, args, environ []string) error {
	cmd := &exec.Cmd{Path: path, Args: args, Env: environ, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitCode(exit.ExitCode())
	}
	return err
}
