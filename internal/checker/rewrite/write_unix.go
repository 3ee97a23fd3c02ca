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
	err = fill(fresh, old, after)
	if closed := fresh.Close(); err == nil {
		err = closed
	}
	if err == nil {
		err = untouched(old, before) // last, since filling may be slow
	}
	if err == nil {
		err = cause(os.Rename(fresh.Name(), name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(fresh.Name()))
	}
	return nil
}

// fill makes fresh the equal of old in all but content. The order matters: a write and
// a change of owner each clear the set-id bits, and the group's bits of a mode are too
// generous until the ACL, whose mask they are, is there.
func fill(fresh, old *os.File, content []byte) error {
	if _, err := fresh.Write(content); err != nil {
		return cause(err)
	}
	for _, keep := range []func(fresh, old *os.File) error{keepOwner, keepAttributes, keepMode, sameAttributes} {
		if err := keep(fresh, old); err != nil {
			return err
		}
	}
	return cause(fresh.Sync())
}

func keepOwner(fresh, old *os.File) error {
	got, want, err := statBoth(fresh, old)
	if err == nil && (got.Uid != want.Uid || got.Gid != want.Gid) {
		err = fresh.Chown(int(want.Uid), int(want.Gid))
	}
	if err != nil {
		return fmt.Errorf("its owner and group (%d:%d) cannot be kept: %w", want.Uid, want.Gid, cause(err))
	}
	return nil
}

func keepMode(fresh, old *os.File) error {
	got, want, err := statBoth(fresh, old)
	if err != nil || got.Mode == want.Mode { // on NFS, even an idle chmod rewrites the ACL
		return err
	}
	mode := uint32(want.Mode & 0o7777) //nolint:unconvert // it has 16 bits on macOS
	if err := unix.Fchmod(int(fresh.Fd()), mode); err != nil {
		return fmt.Errorf("its mode %04o cannot be kept: %w", mode, err)
	}
	if got, _, err = statBoth(fresh, old); err == nil && got.Mode != want.Mode { // chmod may drop a set-id bit
		return fmt.Errorf("its mode %04o cannot be kept", mode)
	}
	return err
}

func statBoth(fresh, old *os.File) (got, want unix.Stat_t, err error) {
	err = errors.Join(unix.Fstat(int(fresh.Fd()), &got), unix.Fstat(int(old.Fd()), &want))
	return got, want, err
}

// untouched fails if to replace old would lose what another program wrote, or is about to.
func untouched(old *os.File, before []byte) error {
	if hasWriter(old) {
		return errors.New("a program has it open for writing")
	}
	if err := holds(old, before); err != nil {
		return err
	}
	opened, err := old.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Lstat(old.Name()); err != nil || !os.SameFile(opened, named) {
		return errChanged
	}
	return nil
}
