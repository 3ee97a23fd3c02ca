//go:build linux || darwin

package rewrite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// write renames a finished copy over the file. So a crash leaves one whole version, and
// a shell that is running the script, which it reads bit by bit, keeps the old one.
func write(name string, before, after []byte) error {
	// A rename asks only for the right to write to the folder.
	if err := unix.Access(name, unix.W_OK); err != nil {
		return fmt.Errorf("it is read-only: %w", err)
	}
	old, err := os.Open(name)
	if err != nil {
		return err
	}
	defer old.Close()
	info, err := old.Stat()
	if err != nil {
		return err
	}
	// A rename would part the names. A write in place would change them all, a backup's too.
	if links := info.Sys().(*syscall.Stat_t).Nlink; links > 1 {
		return fmt.Errorf("it has %d hard links, which a fix would part", links)
	}

	fresh, err := os.CreateTemp(filepath.Dir(name), ".rocshmem-env-*.tmp")
	if err != nil {
		return fmt.Errorf("its folder takes no new file: %w", cause(err))
	}
	_, err = fresh.Write(after) // first, since a write clears the set-id bits
	if err = cause(err); err == nil {
		err = copyTraits(fresh, old)
	}
	if err == nil {
		err = cause(fresh.Sync())
	}
	if closed := fresh.Close(); err == nil {
		err = closed
	}
	if err == nil {
		err = untouched(old, info, before) // last, since the rest may be slow
	}
	if err == nil {
		err = cause(os.Rename(fresh.Name(), name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(fresh.Name()))
	}
	return nil
}

// untouched fails if to replace old would lose what another program wrote, or is about to.
func untouched(old *os.File, opened os.FileInfo, before []byte) error {
	if hasWriter(old) {
		return errors.New("a program has it open for writing")
	}
	if err := holds(old, before); err != nil {
		return err
	}
	if named, err := os.Lstat(old.Name()); err != nil || !os.SameFile(opened, named) {
		return errChanged
	}
	return nil
}
