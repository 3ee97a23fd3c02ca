//go:build linux

package test

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/faults.hip
var faultsSource string

func init() {
	bodies["nothing"] = func(*rank) {}
	bodies["compile"] = func(r *rank) { must(r.Compile("faults.hip", faultsSource)) }
	bodies["stall"] = func(r *rank) {
		if r.me == 2 {
			return
		}
		first := r.Barrier()
		assert.ErrorContains(r, r.Quiet(), "quiet: the job has already failed: ")
		assert.ErrorContains(r, failure(shmem.Alloc[int8](r.PE, 1)), "missing: PE 2")
		ok(first)
	}
	bodies["astray"] = func(r *rank) {
		if r.me == 0 {
			alloc[int8](r, 1)
		}
		ok(r.Barrier())
	}
	bodies["unmet"] = func(r *rank) {
		err := failure(alloc[int32](r, 3).WaitUntil(2, shmem.GE, 7))
		assert.ErrorIs(r, err, shmem.ErrTimeout)
		ok(err)
	}
	bodies["killed"] = func(r *rank) {
		never := alloc[int32](r, 1)
		if r.me == 1 { // it dies inside a barrier that PE 2 keeps from ending
			time.AfterFunc(time.Second, func() { _ = syscall.Kill(os.Getpid(), syscall.SIGKILL) })
		}
		if r.me == 2 {
			must(never.WaitUntil(0, shmem.EQ, 1))
		}
		ok(r.Barrier())
	}
	bodies["kernel"] = func(r *rank) {
		box := alloc[int64](r, 2)
		r.compiled = must(r.Compile("faults.hip", faultsSource))
		var name string
		var blocks int
		must(fmt.Sscan(os.Getenv("KERNEL"), &name, &blocks))
		if name == "abort" {
			name = "unmet_wait"
			if r.me == 1 {
				ok(r.Barrier())
				ok(os.ErrPermission)
			}
			r.launch(name, blocks, 128, box)
			_ = r.Barrier() // PE 1 may fail before this PE leaves it
		} else if err := r.compiled.Launch(name, hip.Dim{X: blocks}, hip.Dim{X: 128}, box); err != nil {
			ok(fmt.Errorf("at the launch: %w", err))
		}
		first := r.Synchronize()
		if first != nil {
			assert.ErrorContains(r, r.compiled.Launch(name, hip.Dim{}, hip.Dim{}, box), "already failed")
		}
		ok(first)
	}
}

func TestAMissingPEIsNamed(t *testing.T) {
	mostlyWaits(t)
	for how, tellers := range map[string][]string{"one process": {"PEs 0-1,3"}, "id": {"PE 0", "PE 1", "PE 3"}} {
		output := job{body: "stall", pes: 4, how: how, env: []string{"WAIT_TIMEOUT=1"}}.fails(t)
		for _, teller := range tellers {
			assert.Contains(t, output, teller+": barrier: 3 of 4 arrived; missing: PE 2 (")
		}
		assert.Contains(t, output, "timed out after 1s; ROCSHMEM_WAIT_TIMEOUT")
		assert.NotContains(t, output, "Error Trace")
	}
}

func TestAWaitSaysWhatItAwaited(t *testing.T) {
	mostlyWaits(t)
	output := job{body: "unmet", pes: 1, env: []string{"WAIT_TIMEOUT=1"}}.fails(t)
	assert.Contains(t, output, "PE 0: wait: element 2 is 0, and the wait never saw it >= 7 (timed out after 1s")
}

func TestDifferentCollectivesDoNotPair(t *testing.T) {
	assert.Contains(t, job{body: "astray", pes: 2}.fails(t), "PE 0: alloc: PE 1 is in a different collective call")
}

func TestRanksThatDisagree(t *testing.T) {
	own := func(rank int) []string { return []string{fmt.Sprintf("HEAP_SIZE=%dG", 4-rank/2*2)} }
	output := job{body: "nothing", pes: 3, how: "id", own: own}.fails(t)
	assert.Equal(t, 3, strings.Count(output, "ROCSHMEM_HEAP_SIZE: 4 GiB on PEs 0-1; 2 GiB on PE 2"), output)
}

func TestARankThatNeverStarts(t *testing.T) {
	mostlyWaits(t)
	output := job{body: "nothing", pes: 3, how: "id", absent: []int{1}, env: []string{"BOOTSTRAP_TIMEOUT=3"}}.fails(t)
	assert.Equal(t, 2, strings.Count(output, "missing: PE 1"), output)
	assert.Contains(t, output, "ROCSHMEM_BOOTSTRAP_TIMEOUT")
}

// With no time-out, only the news of the death can end the waits.
func TestARankKilledInABarrier(t *testing.T) {
	mostlyWaits(t)
	before, _ := filepath.Glob("/dev/shm/rocshmem*")
	output := job{body: "killed", pes: 3, how: "id", env: []string{"WAIT_TIMEOUT=-1"}}.fails(t)
	assert.Regexp(t, `PE 0: barrier: 2 of 3 arrived; missing: PE 2 \(PE 1 died`, output)
	assert.Regexp(t, `PE 2: wait: .*\(PE 1 died`, output)
	after, _ := filepath.Glob("/dev/shm/rocshmem*")
	assert.Equal(t, before, after)
}

// faulty runs one kernel of faults.hip, once that is in the cache of compiled code.
func faulty(t *testing.T, kernel string, pes int, env ...string) string {
	t.Helper()
	needKernels(t)
	job{body: "compile", pes: 1}.passes(t)
	output := job{body: "kernel", pes: pes, env: append([]string{"WAIT_TIMEOUT=2", "KERNEL=" + kernel}, env...)}.fails(t)
	assert.NotContains(t, output, "Error Trace")
	return output
}

func TestKernelsReportOnce(t *testing.T) {
	mostlyWaits(t)
	for kernel, want := range map[string]string{
		"unmet_wait 3":    `faults.hip:9: block \d, thread \d+: wait: element 0 of the buffer allocated at host_test.go:\d+ is 0, and the wait never saw it < -5 \(timed out after 2s`,
		"missing_block 4": `faults.hip:14: block \d, thread 0: grid barrier: 3 of 4 blocks arrived \(timed out`,
		"bad_pe 2":        `faults.hip:17: block \d, thread \d+: bad argument: there is no PE 1 among 1`,
		"bad_range 2":     `faults.hip:19: .* 1099511627776 bytes at offset 0 are not inside the symmetric heap`,
		"no_context 1":    `faults.hip:24: .*exhausted at 3; raise ROCSHMEM_MAX_NUM_CONTEXTS`,
	} {
		t.Run(kernel, func(t *testing.T) {
			output := faulty(t, kernel, 1)
			assert.Regexp(t, want, output)
			assert.Equal(t, 1, strings.Count(output, "faults.hip:"), output)
		})
	}
}

func TestKernelsKeepTheEarliestReports(t *testing.T) {
	mostlyWaits(t)
	output := faulty(t, "many_reports 20", 1)
	assert.Equal(t, 16, strings.Count(output, "faults.hip:1"), output)
	assert.Contains(t, output, "and 4 later reports")
}

func TestAKernelNamesTheMissingPEs(t *testing.T) {
	mostlyWaits(t)
	output := faulty(t, "skipped_barrier 1", 4)
	assert.Contains(t, output, "PEs 0-1: faults.hip:5: block 0, thread 0: barrier: 2 of 4 arrived; missing: PEs 2-3 (")
	assert.Contains(t, faulty(t, "skipped_broadcast 1", 3), "faults.hip:32: block 0, thread 0: broadcast: 2 of 3 arrived; missing: PE 2 (")
}

func TestAPeersFailureStopsAKernel(t *testing.T) {
	assert.Regexp(t, `PE 0: faults.hip:9: .*\(PE 1 failed\)(?s:.*)\nPE 1: permission denied`, faulty(t, "abort 1", 2, "WAIT_TIMEOUT=-1"))
}

func TestAKernelThatFaults(t *testing.T) {
	late, early := faulty(t, "fault 1", 1), faulty(t, "fault 1", 1, "HIP_SYNC_CHECK=1")
	assert.Regexp(t, `failure_test.go:\d+: .*(SIGSEGV|ILLEGAL_ADDRESS|IllegalAddress)`, late)
	assert.Regexp(t, `at the launch: .*failure_test.go:\d+: .*(SIGSEGV|ILLEGAL_ADDRESS|IllegalAddress)`, early)
}

func TestEveryKernelCompilesForGPUs(t *testing.T) {
	for _, file := range sources(t, ".hip") {
		if strings.Contains(file, "/testdata/races/") { // they are for the sanitizer, which runs on the CPU
			continue
		}
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			code, err := os.ReadFile(file)
			require.NoError(t, err)
			if filepath.Base(file) == "scan.hip" {
				code = []byte(kernel.Scan("unsigned long long", affineSource))
			}
			if filepath.Base(file) == "parameters.hip" {
				code = append([]byte("typedef void (*rocshmem_run_kernel)(const float *, int, rocshmem_team_t);\n"), code...)
			}
			if filepath.Base(file) == kernel.ReduceName {
				code = []byte(kernel.Reduce("float", "rs::Min"))
			}
			// To save time the targets share the two builds of the header, except for the suite.
			plain, full := []string{"gfx90a", "gfx1100", "gfx1201"}, []string{"gfx942", "sm_90"}
			if filepath.Base(file) == "suite.hip" {
				plain, full = hiptest.Targets(), hiptest.Targets()
			}
			logged := kernel.State{Queue: kernel.Queue{Depth: 1}, Log: kernel.Log{Mask: 0xffff}}
			hiptest.CrossCompile(t, kernel.Build(hip.Source{Name: filepath.Base(file), Code: string(code)}, kernel.State{}), plain...)
			hiptest.CrossCompile(t, kernel.Build(hip.Source{Name: filepath.Base(file), Code: string(code)}, logged), full...)
		})
	}
}
