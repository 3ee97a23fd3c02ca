//go:build linux

package release

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestStoredIDsOpen(t *testing.T) {
	for _, release := range releases {
		for line := range strings.Lines(stored(t, release+"/ids.txt")) {
			var id bootstrap.ID
			require.NoError(t, id.UnmarshalText([]byte(line)))
			text, err := id.MarshalText()
			require.NoError(t, err)
			assert.Equal(t, strings.TrimSpace(line), string(text))
		}
	}
}

var buildProgram = builder("./testdata/program")

// newLog runs a kernel of testdata/program, and returns the log of PE 0. Only users'
// scripts and trace viewers read a log, so the tests show that we still write what they read.
func newLog(t *testing.T, kernel, extension string, settings ...string) string {
	t.Helper()
	testkit.Program(t, "c++")
	path, err := buildProgram()
	require.NoError(t, err)
	folder := t.TempDir()
	cmd := exec.CommandContext(t.Context(), path, kernel)
	cmd.Env = slices.Concat(os.Environ(), settings, []string{
		"ROCSHMEM_HEAP_SIZE=1M", "ROCSHMEM_HIP_PLATFORM=cpu", "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME=lo",
		"ROCSHMEM_SYNCLOG_FILE=" + filepath.Join(folder, "sync"+extension),
	})
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	data, err := os.ReadFile(filepath.Join(folder, "sync.0"+extension))
	require.NoError(t, err)
	return string(data)
}

// compared matches the lines of the kernels, of the launch and of the host's own barrier.
// What a collective call does inside may change.
var compared = regexp.MustCompile(`kernels\.hip:|main\.go:(29|31)\b`)

var logTime = regexp.MustCompile(`(?m)^\d+\.\d{9} `)

// logEvents returns the compared lines of a text log, without their times.
func logEvents(t *testing.T, log string) (lines []string) {
	t.Helper()
	for line := range strings.Lines(log) {
		if compared.MatchString(line) {
			assert.Regexp(t, logTime, line)
			lines = append(lines, logTime.ReplaceAllString(line, ""))
		}
	}
	require.NotEmpty(t, lines)
	return lines
}

type trace struct {
	OtherData   object
	TraceEvents []object
}

// events returns the compared events, without their times and tracks.
func (log trace) events(t *testing.T) (kept []any) {
	t.Helper()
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

// kinds are the kinds of event that a release recorded.
var kinds = map[string]string{
	"6c51a14": "syncthreads,syncwarp,barrier,wait,put,get,atomic,signal,fence,quiet",
	"d2757c7": "syncthreads,syncwarp,barrier,wait,put,get,atomic,signal,fence,quiet,launch",
}

func TestLogFormat1KeepsItsForm(t *testing.T) {
	for _, release := range releases {
		only := "ROCSHMEM_SYNCLOG_EVENTS=" + kinds[release]
		log := newLog(t, "events", ".log", only)
		assert.Regexp(t, `^# rocshmem synchronization log, format 1: PE 0, \d+ events, 0 lost\n`, log)
		assert.Equal(t, logEvents(t, stored(t, release+"/log/events.log")), logEvents(t, log), release)

		was := decode[trace](t, stored(t, release+"/log/events.json"))
		now := decode[trace](t, newLog(t, "events", ".json", only))
		keeps(t, release+" otherData", was.OtherData, now.OtherData)
		keeps(t, release+" traceEvents", was.events(t), now.events(t))
	}
}

// The kernel "flood" makes floodEvents events. How many of them fit in a log may change.
const floodEvents = 200

var smallLog = []string{"ROCSHMEM_SYNCLOG_SIZE=4096", "ROCSHMEM_SYNCLOG_EVENTS=atomic"}

func TestLogFormat2KeepsItsForm(t *testing.T) {
	was := stored(t, "d2757c7/log/flood.log")
	for _, log := range []string{was, newLog(t, "flood", ".log", smallLog...)} {
		events := logEvents(t, log)
		lost := floodEvents - len(events)
		header, _, _ := strings.Cut(log, "\n")
		assert.Equal(t, fmt.Sprintf("# rocshmem synchronization log, format 2: PE 0, %d events, %d lost", len(events), lost), header)

		before, after, found := strings.Cut(log, fmt.Sprintf("\n# %d lost here\n", lost))
		require.True(t, found, log)
		assert.Equal(t, logEvents(t, was)[0], events[0])
		assert.Regexp(t, " value="+strconv.Itoa(len(logEvents(t, before))-1)+"$", before)
		assert.Regexp(t, " value="+strconv.Itoa(floodEvents-len(logEvents(t, after)))+"\n$", logEvents(t, after)[0])
	}
}

func TestTraceFormat2KeepsItsForm(t *testing.T) {
	was := decode[trace](t, stored(t, "d2757c7/log/flood.json"))
	for _, log := range []trace{was, decode[trace](t, newLog(t, "flood", ".json", smallLog...))} {
		events := log.events(t)
		lost := floodEvents - len(events)
		keeps(t, "otherData", object{"format": 2.0, "lost": float64(lost), "lost_exactly": true}, log.OtherData)
		keeps(t, "the first event", was.events(t)[0], events[0])
		isGap := func(e object) bool { return e["name"] == fmt.Sprintf("%d lost before this", lost) }
		assert.True(t, slices.ContainsFunc(log.TraceEvents, isGap), "no event marks the gap")
	}
}
