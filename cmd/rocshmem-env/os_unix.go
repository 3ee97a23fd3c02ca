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

// keepOwner gives a replaced file its old owner and group, as far as we may.
func keepOwner(name string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = syscall.Chown(name, -1, int(stat.Gid)) // any member may do this
		_ = syscall.Chown(name, int(stat.Uid), -1) // only root may
	}
}
