//go:build unix

package main

import (
	"errors"
	"io/fs"
	"syscall"
)

// become replaces this process, so that the command keeps the launcher's process
// id, signals and descriptors. It returns only on failure.
func become(path string, args, environ []string) error {
	err := syscall.Exec(path, args, environ)
	if errors.Is(err, syscall.ENOEXEC) { // like execvp, take it for a script without #!
		err = syscall.Exec("/bin/sh", append([]string{"sh", path}, args[1:]...), environ)
	}
	return &fs.PathError{Op: "exec", Path: path, Err: err}
}
