//go:build linux

package release

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// releases are the commits whose files are in testdata.
var releases = []string{"6c51a14", "d2757c7"}

// binaries is the folder of the programs that the tests build.
var binaries string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "release-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	m.Run()
}

// builder returns a function that builds a program once, and gives its path.
func builder(folder string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		path := filepath.Join(binaries, filepath.Base(folder))
		if out, err := exec.Command("go", "build", "-o", path, folder).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, out)
		}
		return path, nil
	})
}

var buildCommand = builder("../../cmd/rocshmem-env")

type outcome struct {
	stdout, stderr string
	exit           int
}

// command runs rocshmem-env in testdata/inputs, with no setting in its environment.
func command(t *testing.T, args ...string) outcome {
	t.Helper()
	return commandIn(t, "testdata/inputs", nil, args...)
}

func commandIn(t *testing.T, folder string, env []string, args ...string) outcome {
	t.Helper()
	path, err := buildCommand()
	require.NoError(t, err)
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Dir, cmd.Env = folder, append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // the caller looks at the exit code
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func stored(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	require.NotEmpty(t, data)
	return string(data)
}

// Each line of flags.txt has the latest release's exit code, and then the arguments.
func TestEveryFlagAndChoiceStillWorks(t *testing.T) {
	for line := range strings.Lines(stored(t, "flags.txt")) {
		words := strings.Fields(line)
		got := command(t, words[1:]...)
		if words[1] == "doctor" && got.exit == 1 { // its findings depend on this host
			continue
		}
		assert.Equal(t, words[0], strconv.Itoa(got.exit), "%s%s", line, got.stderr)
	}
}

// asUsed puts each export format where its tool takes it.
var asUsed = map[string]struct {
	file string
	wrap func(exported string) string
}{
	"sh":     {"job.sh", func(s string) string { return s }},
	"env":    {"job.env", func(s string) string { return s }},
	"mpirun": {"job.sh", func(s string) string { return "mpirun " + strings.TrimSpace(s) + " ./app\n" }},
	"docker": {"job.sh", func(s string) string { return "docker run " + strings.TrimSpace(s) + " image ./app\n" }},
	"k8s": {"pod.yaml", func(s string) string {
		return "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: app\n    " + strings.ReplaceAll(s, "\n", "\n    ")
	}},
}

// exported are the inputs that the stored exports were made from.
var exported = map[string]string{"good": "good.env", "quotes": "quotes.sh"}

func TestExportsAreReadBack(t *testing.T) {
	for name, input := range exported {
		want := setValues(t, command(t, "show", "--format", "json", input).stdout)
		for format, use := range asUsed {
			texts := map[string]string{"today": command(t, "export", "--format", format, input).stdout}
			for _, release := range releases {
				texts[release] = stored(t, release+"/export/"+name+"."+format)
			}
			for writer, text := range texts {
				path := filepath.Join(t.TempDir(), use.file)
				require.NoError(t, os.WriteFile(path, []byte(use.wrap(text)), 0o600))
				got := setValues(t, command(t, "show", "--format", "json", path).stdout)
				assert.Equal(t, want, got, "%s.%s of %s", name, format, writer)
			}
		}
	}
}

// A later release may write more names, and quote a value in another way.
func TestExportsKeepTheirSyntax(t *testing.T) {
	for format := range asUsed {
		now := strings.Fields(command(t, "export", "--format", format, "good.env").stdout)
		for _, release := range releases {
			for word := range strings.FieldsSeq(stored(t, release+"/export/good."+format)) {
				if !strings.Contains(word, "'") {
					assert.Contains(t, now, word, "%s of %s", format, release)
				}
			}
		}
	}
	assert.Contains(t, command(t, "export", "good.env").stdout, "export ROCSHMEM_BACKEND=ipc\n", "sh is the default")
}
