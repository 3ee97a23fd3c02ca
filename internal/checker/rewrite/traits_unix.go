//go:build linux || darwin

package rewrite

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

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
}

func traitsOf(f *os.File) (traits, error) {
	var stat unix.Stat_t
	fd, buffer := int(f.Fd()), make([]byte, 64<<10) // Linux allows no more, and elsewhere more is an error
	if err := unix.Fstat(fd, &stat); err != nil {
		return traits{}, err
	}
	t := traits{stat.Uid, stat.Gid, uint32(stat.Mode & 0o7777), map[string]string{}} //nolint:unconvert // for macOS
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
	return t, nil
}

// copyTraits gives fresh those of old, and no others, such as the default ACL of its folder.
//
// The order matters: a change of owner clears the set-id bits, and the group's bits of a mode are too generous
// until the ACL, whose mask they are, is there. Nothing is set that is right already: we may lack the right to
// set an SELinux label, and on NFS even an idle chmod rewrites the ACL.
func copyTraits(fresh, old *os.File) error {
	want, err := traitsOf(old)
	if err != nil {
		return err
	}
	for _, step := range []func(fd int, got, want traits) error{setOwner, setAttributes, setMode, confirm} {
		got, err := traitsOf(fresh)
		if err == nil {
			err = step(int(fresh.Fd()), got, want)
		}
		if err != nil {
			return err
		}
	}
	return sameACL(fresh, old)
}

func setOwner(fd int, got, want traits) error {
	if got.owner == want.owner && got.group == want.group {
		return nil
	}
	return kept(unix.Fchown(fd, int(want.owner), int(want.group)), "owner and group (%d:%d)", want.owner, want.group)
}

func setAttributes(fd int, got, want traits) (err error) {
	for name := range got.attributes {
		if _, wanted := want.attributes[name]; !wanted && err == nil {
			err = kept(unix.Fremovexattr(fd, name), "lack of the attribute %q", name)
		}
	}
	for name, value := range want.attributes {
		if has, ok := got.attributes[name]; (!ok || has != value) && err == nil {
			err = kept(unix.Fsetxattr(fd, name, []byte(value), 0), "attribute %q", name)
		}
	}
	return err
}

func setMode(fd int, got, want traits) error {
	if got.mode == want.mode {
		return nil
	}
	return kept(unix.Fchmod(fd, want.mode), "mode %04o", want.mode)
}

// confirm is needed since a file system may accept one thing and store another, and chmod may drop a set-id bit.
func confirm(_ int, got, want traits) error {
	if !reflect.DeepEqual(got, want) {
		return errors.New("its owner, mode, ACL or extended attributes cannot be kept")
	}
	return nil
}

func kept(err error, format string, args ...any) error {
	if err != nil {
		return fmt.Errorf("its %s cannot be kept: %w", fmt.Sprintf(format, args...), err)
	}
	return nil
}
