//go:build linux || darwin

package rewrite

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestASymbolicLinkStaysOne(t *testing.T) {
	name, link := newFile(t), filepath.Join(t.TempDir(), "link.sh")
	require.NoError(t, os.Symlink(name, link))
	require.NoError(t, fix(link))
	assertHolds(t, name, after)
	target, err := os.Readlink(link)
	require.NoError(t, err)
	assert.Equal(t, name, target)
}

func TestHardLinksAreNotParted(t *testing.T) {
	name, link := newFile(t), filepath.Join(t.TempDir(), "link.sh")
	require.NoError(t, os.Link(name, link))
	assert.ErrorContains(t, fix(name), "2 hard links")
	assertHolds(t, name, before)
	assertHolds(t, link, before)
}

func TestALongNameLeavesRoomForTheCopy(t *testing.T) {
	name := filepath.Join(t.TempDir(), strings.Repeat("j", 255))
	require.NoError(t, os.Rename(newFile(t), name))
	require.NoError(t, fix(name))
	assertHolds(t, name, after)
}

// Bash reads a script as it goes, and would resume in the middle of a line that had moved.
func TestARunningScriptIsNotDisturbed(t *testing.T) {
	const rest = "echo ready\nread -r _\necho \"$size\"\n"
	name := newFile(t)
	require.NoError(t, os.WriteFile(name, []byte(before+rest), 0o644))
	bash := exec.CommandContext(t.Context(), testkit.Program(t, "bash"), name)
	in, err := bash.StdinPipe()
	require.NoError(t, err)
	pipe, err := bash.StdoutPipe()
	require.NoError(t, err)
	bash.Stderr = bash.Stdout
	require.NoError(t, bash.Start())
	out := bufio.NewReader(pipe)
	_, err = out.ReadString('\n')
	require.NoError(t, err)

	assert.NoError(t, File(name, []byte(before+rest), []byte(after+rest)))
	in.Close()
	said, err := io.ReadAll(out)
	assert.NoError(t, err)
	assert.NoError(t, bash.Wait())
	assert.Equal(t, "8G\n", string(said))
	assertHolds(t, name, after+rest)
}
