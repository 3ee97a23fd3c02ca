//go:build linux

package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

const (
	releasedAPI = `package shop
type Cart struct{ Size int }
type List[T any] struct{}
func (*Cart) Add() {}
func (*List[T]) Sort() {}
func Open() {}
`
	brokenAPI = `package shop
type Cart struct{ items []int }
type List[T any] struct{}
func Open(name string) {}
`
)

// breaks are those between the two, and a package that is gone, as a changelog names them.
var breaks = []string{"`shop.Cart`", "`shop.Cart.Size`", "`shop.Cart.Add`", "`shop.List.Sort`", "`shop.Open`", "`example.com/m/gone`"}

func TestOnlyABreakThatTheChangelogNamesPasses(t *testing.T) {
	testkit.Program(t, "apidiff")
	testkit.Program(t, "git")
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	run := func(line string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "bash", "-ec", line)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "GIT_CONFIG_GLOBAL=" + os.DevNull}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	guard := func(changelog string) (string, error) {
		write("CHANGELOG.md", changelog)
		return run("bash test/release/api.sh HEAD")
	}
	write("test/release/api.sh", stored(t, "../api.sh"))
	write("go.mod", "module example.com/m\n\ngo 1.21\n")
	write("sub/shop/shop.go", releasedAPI)
	write("gone/gone.go", "package gone\nfunc F() {}\n")
	out, err := run("git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm release")
	require.NoError(t, err, out)

	out, err = guard("## Unreleased\n")
	require.NoError(t, err, "nothing has changed: %s", out)

	write("sub/shop/shop.go", brokenAPI)
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "gone")))
	all := strings.Join(breaks, ",\n  ")
	out, err = guard("## Unreleased\n\n### The library\n\n- " + all + " changed.\n  Upgrade: do without.\n")
	require.NoError(t, err, out)

	for why, c := range map[string]struct {
		changelog string
		unnamed   []string
	}{
		"a member does not name its type": {"## Unreleased\n- " + strings.Join(breaks[1:], " ") + " Upgrade: no.\n", breaks[:1]},
		"a type does not name a member":   {"## Unreleased\n- `shop.Cart` Upgrade: no.\n", breaks[1:]},
		"the step is another item's":      {"## Unreleased\n- " + all + "\n- More. Upgrade: no.\n", breaks},
		"the item is an older release's":  {"## Unreleased\n## 1.0\n- " + all + " Upgrade: no.\n", breaks},
	} {
		out, err := guard(c.changelog)
		require.Error(t, err, why)
		assert.Equal(t, len(c.unnamed), strings.Count(out, "undo this"), "%s: %s", why, out)
		for _, name := range c.unnamed {
			assert.Contains(t, out, name, why)
		}
	}
}
