//go:build linux

package test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var update = flag.Bool("update", false, "rewrite the output in the manual's examples")

var consoleBlock = regexp.MustCompile("(?s)```console\n\\$ (.*?)\n```")

// TestManual runs each console block of the README, and those of the other pages that
// start with "cat". Such a block runs in a folder of its own, where the first cat of a
// name makes that file.
func TestManual(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	build(t, "cmd/rocshmem-run") // into the same folder
	env := append(os.Environ(), "PATH="+filepath.Dir(build(t, "cmd/rocshmem-env"))+":"+os.Getenv("PATH"), "ROCM_PATH="+t.TempDir())
	for _, page := range append(pages, "../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			require.NoError(t, err)
			fresh := consoleBlock.ReplaceAllStringFunc(string(text), func(block string) string {
				steps := consoleBlock.FindStringSubmatch(block)[1]
				switch {
				case strings.HasPrefix(steps, "cat "):
					return "```console\n" + replay(t, steps, t.TempDir(), env) + "```"
				case page == "../README.md":
					return "```console\n" + replay(t, steps, "..", env) + "```"
				}
				return block
			})
			if filepath.Base(page) == "findings.md" {
				fresh = describeRules(t, fresh)
			}
			if *update {
				require.NoError(t, os.WriteFile(page, []byte(fresh), 0o644))
			} else {
				assert.Equal(t, string(text), fresh, "run: go test ./test -run Manual -update")
			}
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	pages = append(pages, "../CONTRIBUTING.md", "../CHANGELOG.md")
	link, notInAnchor := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`[^\w \n#-]`)
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, parts := range link.FindAllStringSubmatch(string(text), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(parts[1], filepath.Base(page)))
			_, err := os.Stat(target)
			if assert.NoError(t, err, page) && parts[2] != "" {
				there, err := os.ReadFile(target)
				require.NoError(t, err)
				anchors := strings.ReplaceAll(strings.ToLower(notInAnchor.ReplaceAllString(string(there), "")), " ", "-")
				assert.Contains(t, anchors, "#-"+parts[2]+"\n", "%s links to %s", page, parts[0])
			}
		}
	}
}

// replay returns the steps of a block with the output that they have now.
func replay(t *testing.T, steps, dir string, env []string) string {
	t.Helper()
	var block strings.Builder
	for step := range strings.SplitSeq(steps, "\n$ ") {
		command, shown, _ := strings.Cut(step+"\n", "\n")
		t.Run(command, func(t *testing.T) {
			if strings.Contains(command, "examples/ring") {
				needKernels(t)
			}
			if strings.HasPrefix(command, "rocshmem-run") {
				testkit.Program(t, "c++")
				env = append(slices.Clip(env), "ROCSHMEM_HIP_PLATFORM=cpu")
			}
			name, prints := strings.CutPrefix(command, "cat ")
			if _, err := os.Stat(filepath.Join(dir, name)); prints && err != nil {
				require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(shown), 0o644))
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
			cmd.Dir, cmd.Env = dir, env
			out, _ := cmd.CombinedOutput() // some are meant to fail
			if !shows(shown, string(out)) {
				shown = string(out)
			}
		})
		fmt.Fprintf(&block, "$ %s\n%s", command, shown)
	}
	return block.String()
}

// shows allows for PEs, which print in any order, and for "..." at the end of an output that goes on.
func shows(shown, out string) bool {
	if start, goesOn := strings.CutSuffix(shown, "...\n"); goesOn {
		return strings.HasPrefix(out, start)
	}
	return shown == out || strings.HasPrefix(out, "PE ") && slices.Equal(slices.Sorted(strings.Lines(shown)), slices.Sorted(strings.Lines(out)))
}

// describeRules gives each rule's section the words of the table, and requires an example of it.
func describeRules(t *testing.T, page string) string {
	t.Helper()
	for _, r := range rules.Table {
		heading := fmt.Sprintf("\n## %s\n\n", r.Code)
		before, rest, found := strings.Cut(page, heading)
		require.True(t, found, "no section for %s", r.Code)
		section, _, _ := strings.Cut(rest, "\n## ")
		assert.Contains(t, section, fmt.Sprintf("[%s]\n", r.Code))
		_, rest, _ = strings.Cut(rest, "\n\n")
		page = fmt.Sprintf("%s%s**%s.** %s %s\n\n%s", before, heading, r.Severity, r.Summary, r.Help, rest)
	}
	return page
}
