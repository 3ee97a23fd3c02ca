//go:build linux || darwin

package rewrite

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// systemOwned are the attributes in which the system records where one file's bytes lie
// (Lustre), their hash, or which program wrote them. A copy rightly has its own.
var systemOwned = []string{
	"lustre.lov", "trusted.lov", "trusted.lma", "trusted.link", "trusted.som",
	"security.ima", "security.evm",
	"com.apple.provenance",
}

// keepAttributes gives fresh the extended attributes of old, and no others, such as the
// default ACL of its folder. On Linux an ACL is such an attribute.
func keepAttributes(fresh, old *os.File) error {
	got, want, err := attributesOfBoth(fresh, old)
	if err != nil {
		return err
	}
	for name := range got {
		if _, wanted := want[name]; !wanted {
			if err := unix.Fremovexattr(int(fresh.Fd()), name); err != nil {
				return fmt.Errorf("it would gain the attribute %q: %w", name, err)
			}
		}
	}
	for name, value := range want {
		if has, ok := got[name]; ok && has == value { // we may lack the right to set an SELinux label
			continue
		}
		if err := unix.Fsetxattr(int(fresh.Fd()), name, []byte(value), 0); err != nil {
			return fmt.Errorf("its attribute %q cannot be kept: %w", name, err)
		}
	}
	return nil
}

// sameAttributes reads them back, since a file system may accept one and store another.
func sameAttributes(fresh, old *os.File) error {
	got, want, err := attributesOfBoth(fresh, old)
	if err != nil {
		return err
	}
	if !maps.Equal(got, want) {
		return errors.New("its ACL or extended attributes cannot be kept")
	}
	return sameACL(fresh, old)
}

func attributesOfBoth(fresh, old *os.File) (got, want map[string]string, err error) {
	if want, err = attributes(old); err == nil {
		got, err = attributes(fresh)
	}
	return got, want, err
}

func attributes(f *os.File) (map[string]string, error) {
	fd := int(f.Fd())
	names, err := sized(func(buf []byte) (int, error) { return unix.Flistxattr(fd, buf) })
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, fmt.Errorf("its extended attributes cannot be listed: %w", err)
	}
	all := map[string]string{}
	for name := range strings.SplitSeq(names, "\x00") {
		if name == "" || slices.Contains(systemOwned, name) {
			continue
		}
		if all[name], err = sized(func(buf []byte) (int, error) { return unix.Fgetxattr(fd, name, buf) }); err != nil {
			return nil, fmt.Errorf("its attribute %q cannot be read: %w", name, err)
		}
	}
	return all, nil
}

// sized makes a call twice: with no buffer it tells the size that it needs.
func sized(call func([]byte) (int, error)) (string, error) {
	n, err := call(nil)
	if err != nil || n == 0 {
		return "", err
	}
	buf := make([]byte, n)
	if n, err = call(buf); err != nil {
		return "", err
	}
	return string(buf[:n]), nil
}
