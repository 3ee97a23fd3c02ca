//go:build linux

package test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/logged.hip
var loggedSource string

func init() {
	bodies["logged"] = func(r *rank) {
		data, signal := alloc[int64](r, 2), alloc[uint64](r, 1)
		r.compiled = must(r.Compile("logged.hip", loggedSource))
		var name string
		var rounds int32
		must(fmt.Sscan(os.Getenv("KERNEL"), &name, &rounds))
		r.launch(name, 1, 2*r.Device().WaveSize(), data, signal, rounds)
		err := r.Synchronize()
		if err != nil && r.n == 1 {
			fmt.Println(err)
			os.Exit(1) // as log.Fatal would, with no Close
		}
		ok(err)
	}
	bodies["logged-host"] = func(r *rank) {
		b := alloc[float32](r, 2)
		ok(b.Store(0, 1, 2.5))
		must(b.WaitUntil(1, shmem.GT, 3.5))
	}
}

// logged runs a job with the log on, and returns its output and one PE's file.
func logged(t *testing.T, j job, file string, pe int, run func(job, *testing.T) string) (output, log string) {
	t.Helper()
	dir := t.TempDir()
	j.env = append(j.env, "SYNCLOG_FILE="+filepath.Join(dir, file))
	output = run(j, t)
	data, err := os.ReadFile(filepath.Join(dir, strings.Replace(file, ".", fmt.Sprintf(".%d.", pe), 1)))
	require.NoError(t, err)
	return output, string(data)
}

func TestTheLogFindsAMissingSignal(t *testing.T) {
	mostlyWaits(t)
	needKernels(t)
	logged(t, job{body: "logged", pes: 1, env: []string{"KERNEL=everything 0"}}, "warm.log", 0, job.passes) // fills the cache of compiled code
	j := job{body: "logged", pes: 2, env: []string{"KERNEL=forgetful 3", "WAIT_TIMEOUT=2"}}
	output, log := logged(t, j, "sync.log", 1, job.fails)
	assert.Regexp(t, `never ended:\n.* pe=1 block=0 thread=\d+ wait logged.hip:5 offset=128 cmp=ge value=3\n`, output)
	assert.Equal(t, 2, strings.Count(log, "wait logged.hip:5 offset=128 cmp=ge value=3"), "one lane of each of two wavefronts:\n%s", log)
	assert.Equal(t, 6, strings.Count(log, " syncthreads logged.hip:4"), log)
	assert.Equal(t, 4, strings.Count(log, " wait-end "), log)

	_, log = logged(t, j, "sync.log", 0, job.fails)
	assert.Regexp(t, `(?s)put logged.hip:6 target=1 offset=0 bytes=16\n.*signal logged.hip:6 target=1 offset=128 value=2\n`, log)
}

func TestAFullLogKeepsTheEarliestAndTheLatest(t *testing.T) {
	needKernels(t)
	j := job{body: "logged", pes: 1, env: []string{"KERNEL=counting 200", "SYNCLOG_SIZE=4096", "SYNCLOG_EVENTS=atomic"}}
	_, log := logged(t, j, "sync.log", 0, job.passes)
	assert.Contains(t, log, "format 2: PE 0, 85 events, 115 lost\n")
	assert.Regexp(t, `(?s)^[^\n]*\n[^\n]* value=0\n.* value=41\n# 115 lost here\n[^\n]* value=157\n.* value=199\n$`, log)

	j = job{body: "counting-host", pes: 1, env: []string{"SYNCLOG_SIZE=4096", "SYNCLOG_EVENTS=atomic"}}
	_, log = logged(t, j, "sync.log", 0, job.passes)
	assert.Regexp(t, `(?s) value=41\n# 115 lost here\n[^\n]* value=157\n.* value=199\n$`, log)
}

func TestTheLogHasLaunchesAndStopsAtAFailure(t *testing.T) {
	needKernels(t)
	_, log := logged(t, job{body: "logged", pes: 1, env: []string{"KERNEL=heedless 0"}}, "sync.log", 0, job.fails)
	assert.Regexp(t, `block=host thread=0 launch \w+_test.go:\d+ kernel=heedless blocks=1 threads=\d+\n`, log)
	assert.Contains(t, log, " quiet logged.hip:")
	assert.NotContains(t, log, " fence ")
}

func TestTheLogAsATrace(t *testing.T) {
	needKernels(t)
	_, log := logged(t, job{body: "logged", pes: 2, env: []string{"KERNEL=everything 2"}}, "sync.json", 1, job.passes)
	var trace struct {
		TraceEvents []struct {
			Name, Ph string
			Pid      int
			Args     map[string]string
		}
	}
	require.NoError(t, json.Unmarshal([]byte(log), &trace))
	counts := map[string]int{}
	for _, e := range trace.TraceEvents {
		assert.Equal(t, 1, e.Pid)
		if strings.HasPrefix(e.Args["source"], "logged.hip") {
			counts[e.Name+" "+e.Ph]++
		}
	}
	assert.Equal(t, map[string]int{"syncwarp i": 4, "fence i": 4, "get i": 2, "atomic i": 2, "quiet i": 2, "barrier B": 2, "barrier E": 2}, counts)
}

func TestTheLogSurvivesAFault(t *testing.T) {
	needKernels(t)
	_, log := logged(t, job{body: "logged", pes: 1, env: []string{"KERNEL=fault 0"}}, "sync.log", 0, job.fails)
	assert.Contains(t, log, " quiet logged.hip:20\n")
}

func TestTheLogHasTheHostsLines(t *testing.T) {
	mostlyWaits(t)
	output, log := logged(t, job{body: "logged-host", pes: 1, env: []string{"WAIT_TIMEOUT=1"}}, "sync.log", 0, job.fails)
	lines := regexp.MustCompile(`block=host thread=0 (put|wait) synclog_test.go:(\d+) (.*)`).FindAllStringSubmatch(log, -1)
	require.Len(t, lines, 2, log)
	assert.Equal(t, []string{"put", "42", "target=0 offset=4 bytes=4", "wait", "43", "offset=4 cmp=gt value=3.5"}, append(lines[0][1:], lines[1][1:]...))
	assert.Regexp(t, `never ended:\n.*wait synclog_test.go:43`, output)
}

func init() {
	bodies["counting-host"] = func(r *rank) {
		b := alloc[int64](r, 1)
		for i := range int64(200) {
			must(shmem.FetchAdd(b, 0, 0, i))
		}
	}
	bodies["hung"] = func(r *rank) {
		ok(r.Fence())
		for path := strings.Replace(r.cfg.SyncLog.File, "sync.log", "sync.0.log", 1); !strings.Contains(string(must(os.ReadFile(path))), " fence "); {
			time.Sleep(10 * time.Millisecond)
		}
		os.Exit(1)
	}
}

// A hung job is often killed, with no chance to write.
func TestTheLogIsWrittenWhenEventsStop(t *testing.T) {
	mostlyWaits(t)
	_, log := logged(t, job{body: "hung", pes: 1}, "sync.log", 0, job.fails)
	assert.Contains(t, log, "1 events, 0 lost")
}

func TestBadLogSettingsFailAtTheStart(t *testing.T) {
	file := "SYNCLOG_FILE=" + filepath.Join(t.TempDir(), "x")
	assert.Contains(t, job{body: "nothing", pes: 1, env: []string{file, "SYNCLOG_EVENTS=puts"}}.fails(t), `item "puts" must be syncthreads,`)
	assert.Contains(t, job{body: "nothing", pes: 1, env: []string{file + "/no/such"}}.fails(t), "ROCSHMEM_SYNCLOG_FILE: open ")
}
