package rewrite

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// separateACL asks ls, since macOS shows an ACL only to its C library. Ls prints the entries under the file's line.
func separateACL(f *os.File) (string, error) {
	out, err := exec.Command("/bin/ls", "-ledq", "--", f.Name()).Output()
	if err != nil {
		return "", fmt.Errorf("its ACL cannot be read: %w", err)
	}
	_, entries, _ := strings.Cut(string(out), "\n")
	return entries, nil
}

// hasWriter knows of none, since macOS has no leases.
func hasWriter(*os.File) bool { return false }
