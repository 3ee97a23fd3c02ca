package envvar

import (
	"fmt"
	"io/fs"
	"reflect"
	"strconv"
	"strings"
)

// specialModes has the bits of the first of four octal digits, lowest first. Package fs
// keeps them elsewhere than chmod does.
var specialModes = []fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid}

// parseMode reads a file mode in octal, as chmod does: 644, 0644 or 0o644.
func parseMode(_ *scalar, dst reflect.Value, text string) error {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "0o"), 8, 12)
	owner, group, others := n>>6&7, n>>3&7, n&7
	switch {
	case text[0] == '-':
		return ErrNegative
	case err != nil:
		return because(ErrSyntax, "must be a file mode in octal, such as 0644")
	case text[0] != '0' && (group&^owner != 0 || others&^group != 0):
		// 420 is how JSON and Kubernetes write 0644. As octal it would let the group write, and not the owner.
		return because(ErrSyntax, "is an odd mode in octal: write 0%s if you mean that, and no mode in decimal", text)
	}
	mode := fs.FileMode(n).Perm()
	for i, bit := range specialModes {
		if n>>(9+i)&1 != 0 {
			mode |= bit
		}
	}
	dst.SetUint(uint64(mode))
	return nil
}

func formatMode(v reflect.Value) string {
	mode := fs.FileMode(v.Uint())
	n := uint32(mode.Perm())
	for i, bit := range specialModes {
		if mode&bit != 0 {
			n |= 1 << (9 + i)
		}
	}
	return fmt.Sprintf("0%03o", n)
}
