package rewrite

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// sameACL asks ls, since macOS shows an ACL only to its C library. Ls prints the entries
// under the file's own line.
func sameACL(fresh, old *os.File) error {
	var entries [2]string
	for i, f := range []*os.File{fresh, old} {
		out, err := exec.Command("/bin/ls", "-ledq", "--", f.Name()).Output()
		if err != nil {
			return fmt.Errorf("its ACL cannot be read: %w", err)
		}
		_, entries[i], _ = strings.Cut(string(out), "\n")
	}
	if entries[0] != entries[1] {
		return errors.New("its ACL cannot be kept")
	}
	return nil
}

// hasWriter knows of none, since macOS has no leases.
func hasWriter(*os.File) bool { return false }
