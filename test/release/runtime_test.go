//go:build linux

package release

import (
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

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestStoredIDsOpen(t *testing.T) {
	for line := range strings.Lines(stored(t, "ids.txt")) {
		var id bootstrap.ID
		require.NoError(t, id.UnmarshalText([]byte(line)))
		text, err := id.MarshalText()
		require.NoError(t, err)
		assert.Equal(t, strings.TrimSpace(line), string(text))
	}
}

var buildProgram = builder("./testdata/program")

// runProgram returns what testdata/program prints.
func runProgram(t *testing.T, settings ...string) string {
	t.Helper()
	testkit.Program(t, "c++")
	path, err := buildProgram()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), path)
	cmd.Env = slices.Concat(os.Environ(), settings, []string{"ROCSHMEM_HEAP_SIZE=1M"})
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestAProgramAndItsKernelsStillRun(t *testing.T) {
	assert.Equal(t, stored(t, "program/output.txt"), runProgram(t))
}

// newLog returns the program's log of PE 0.
func newLog(t *testing.T, extension string) string {
	t.Helper()
	folder := t.TempDir()
	runProgram(t, "ROCSHMEM_HIP_PLATFORM=cpu", "ROCSHMEM_SYNCLOG_FILE="+filepath.Join(folder, "sync"+extension))
	data, err := os.ReadFile(filepath.Join(folder, "sync.0"+extension))
	require.NoError(t, err)
	return string(data)
}

// compared matches the lines of the kernel "events", and of the host's own barrier.
// What a collective does inside may change.
var compared = regexp.MustCompile(`(kernels\.hip:(8|9|1\d)|main\.go:52)\b`)

// Users' scripts read logs, so the same events must still be written in the same way.
func TestTheLogKeepsItsForm(t *testing.T) {
	event := regexp.MustCompile(`(?m)^\d+\.\d{9} (pe=.*)$`)
	events := func(log string) (lines []string) {
		assert.Regexp(t, `^# rocshmem synchronization log, format 1: PE 0, \d+ events, 0 lost\n`, log)
		for _, match := range event.FindAllStringSubmatch(log, -1) {
			if compared.MatchString(match[1]) {
				lines = append(lines, match[1])
			}
		}
		require.NotEmpty(t, lines)
		return lines
	}
	assert.Equal(t, events(stored(t, "log/sync.0.log")), events(newLog(t, ".log")))
}

func TestTheTraceKeepsItsForm(t *testing.T) {
	type trace struct {
		OtherData   object
		TraceEvents []object
	}
	events := func(log trace) (kept []any) {
		for _, e := range log.TraceEvents {
			if compared.MatchString(fmt.Sprint(e["args"])) {
				assert.Positive(t, e["ts"])
				assert.Positive(t, e["tid"])
				kept = append(kept, object{"kind": e["name"], "ph": e["ph"], "pid": e["pid"], "args": e["args"]})
			}
		}
		require.NotEmpty(t, kept)
		return kept
	}
	was, now := decode[trace](t, stored(t, "log/sync.0.json")), decode[trace](t, newLog(t, ".json"))
	keeps(t, "otherData", was.OtherData, now.OtherData)
	keeps(t, "traceEvents", events(was), events(now))
}
