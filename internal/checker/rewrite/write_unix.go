//go:build linux || darwin

package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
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
		return fmt.Errorf("its folder takes no new file: %w", err)
	}
	err = errors.Join(fill(fresh, old, after), fresh.Close())
	if err == nil {
		err = untouched(old, info, before) // last, since the rest may be slow
	}
	if err == nil {
		err = os.Rename(fresh.Name(), name)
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

// systemOwned are the attributes in which the system records where one file's bytes lie
// (Lustre), their hash, or which program wrote them. A copy rightly has its own.
var systemOwned = []string{
	"lustre.lov", "trusted.lov", "trusted.lma", "trusted.link", "trusted.som",
	"security.ima", "security.evm", "com.apple.provenance",
}

// traits is what a file has beside its content. On Linux an ACL is among its extended attributes.
type traits struct {
	owner, group, mode uint32
	attributes         map[string]string
	acl                string // elsewhere
}

func traitsOf(f *os.File) (traits, error) {
	var stat unix.Stat_t
	fd, buffer := int(f.Fd()), make([]byte, 64<<10) // Linux allows no more, and elsewhere more is an error
	if err := unix.Fstat(fd, &stat); err != nil {
		return traits{}, err
	}
	t := traits{owner: stat.Uid, group: stat.Gid, attributes: map[string]string{}}
	t.mode = uint32(stat.Mode & 0o7777) //nolint:unconvert // it has 16 bits on macOS
	n, err := unix.Flistxattr(fd, buffer)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return t, fmt.Errorf("its extended attributes cannot be listed: %w", err)
	}
	for name := range strings.SplitSeq(string(buffer[:max(n, 0)]), "\x00") {
		if name == "" || slices.Contains(systemOwned, name) {
			continue
		}
		if n, err = unix.Fgetxattr(fd, name, buffer); err != nil {
			return t, fmt.Errorf("its attribute %q cannot be read: %w", name, err)
		}
		t.attributes[name] = string(buffer[:n])
	}
	t.acl, err = separateACL(f)
	return t, err
}

// fill gives fresh its content, and the traits of old, but no others, such as the default ACL of its folder.
//
// The order matters: a write and a change of owner clear the set-id bits, and the group's bits of a mode are
// too generous until the ACL, whose mask they are, is there. Nothing is set that is right already: we may lack
// the right to set an SELinux label, and on NFS even an idle chmod rewrites the ACL.
func fill(fresh, old *os.File, content []byte) error {
	fd := int(fresh.Fd())
	if _, err := fresh.Write(content); err != nil {
		return err
	}
	got, err := traitsOf(fresh)
	want, oldErr := traitsOf(old)
	if err = cmp.Or(oldErr, err); err != nil {
		return err
	}
	if got.owner != want.owner || got.group != want.group {
		if err := fresh.Chown(int(want.owner), int(want.group)); err != nil {
			return fmt.Errorf("its owner and group (%d:%d) cannot be kept: %w", want.owner, want.group, err)
		}
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(got.attributes)), maps.Keys(want.attributes)) {
		value, wanted := want.attributes[name]
		if was, has := got.attributes[name]; !wanted {
			err = unix.Fremovexattr(fd, name)
		} else if !has || was != value {
			err = unix.Fsetxattr(fd, name, []byte(value), 0)
		}
		if err != nil {
			return fmt.Errorf("its attribute %q cannot be kept as it is: %w", name, err)
		}
	}
	if got, err = traitsOf(fresh); err == nil && got.mode != want.mode {
		_ = unix.Fchmod(fd, want.mode) // even with no error, it may drop a set-id bit
		got, err = traitsOf(fresh)
	}
	if err == nil && !reflect.DeepEqual(got, want) { // a file system may accept one thing and store another
		err = fmt.Errorf("its owner, ACL, extended attributes or mode %04o cannot be kept", want.mode)
	}
	return cmp.Or(err, fresh.Sync())
}
