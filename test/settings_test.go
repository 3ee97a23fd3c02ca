//go:build linux

package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/testing/mpitest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func init() {
	bodies["put"] = func(r *rank) { ok(alloc[int64](r, 1).Store(r.next, 0, 1)) }
	bodies["allocations"] = func(r *rank) {
		b, signal, data := alloc[int64](r, 8), alloc[uint64](r, 1), make([]int64, 8)
		assert.Zero(r, testing.AllocsPerRun(100, func() {
			ok(b.Put(0, 0, data))
			ok(b.PutSignal(0, 0, data, signal, shmem.SignalAdd, 1))
			ok(b.Get(0, 0, data))
			ok(b.Store(0, 0, must(b.Load(0, 1))))
			must(shmem.FetchAdd(b, 0, 1, 1))
			must(b.WaitUntil(1, shmem.GT, 0))
			ok(r.Quiet())
			ok(r.Barrier())
		}))
	}
	bodies["private"] = func(r *rank) {
		files, _ := filepath.Glob("/proc/self/fd/*")
		var modes []os.FileMode
		for _, file := range files {
			if target, _ := os.Readlink(file); strings.HasPrefix(target, "/memfd:rocshmem") {
				modes = append(modes, must(os.Stat(file)).Mode())
			}
		}
		assert.NotEmpty(r, modes)
		assert.Subset(r, []os.FileMode{0o600}, modes)
	}
}

func TestCallsDoNotAllocate(t *testing.T) {
	job{body: "allocations", pes: 1, env: []string{"HIP_PLATFORM=cpu"}}.passes(t)
}

func TestSharedMemoryIsTheOwnersAlone(t *testing.T) { job{body: "private", pes: 1}.passes(t) }

func TestLimitsFollowTheirSettings(t *testing.T) {
	suite(t, job{pes: 2, env: []string{"HEAP_SIZE=20M", "MAX_NUM_TEAMS=5", "MAX_NUM_HOST_CONTEXTS=2", "MAX_NUM_CONTEXTS=5"}})
	assert.Contains(t, job{body: "nothing", pes: 2, env: []string{"HEAP_SIZE=900T"}}.fails(t), "900 TiB (ROCSHMEM_HEAP_SIZE)")
	assert.Contains(t, job{body: "nothing", pes: 2, env: []string{"MAX_NUM_TEAMS=2147483647"}}.fails(t), "lower ROCSHMEM_MAX_NUM_TEAMS")
}

func TestPlatformIsChosen(t *testing.T) {
	assert.Contains(t, job{body: "nothing", pes: 1, env: []string{"HIP_PLATFORM=cpu"}}.passes(t), "ipc, cpu")
	if !onGPU(t) {
		assert.Contains(t, job{body: "nothing", pes: 1, env: []string{"HIP_PLATFORM=nvidia"}}.fails(t), "hipErrorNoDevice")
	}
}

func TestDebugLevelDrivesTheLogs(t *testing.T) {
	steps := []string{"only the C++ library acts on this setting", "name=ROCSHMEM_HEAP_SIZE", "version=", "started", "put pe=0 target=1", "allocated"}
	for shown, level := range []string{"ERROR", "WARN", "ENV", "VERSION", "INFO", "API", "TRACE"} {
		output := job{body: "put", pes: 2, env: []string{"DEBUG_LEVEL=" + level, "SDMA_ENABLED=1"}}.passes(t)
		for i, step := range steps {
			assert.Equal(t, i < shown, strings.Contains(output, step), "%s, %q:\n%s", level, step, output)
		}
	}
	output := job{body: "put", pes: 1, env: []string{"DEBUG_LEVEL=info:noversion:all"}}.passes(t)
	assert.NotContains(t, output, "version=")
	assert.Equal(t, len(config.Registry().Settings(config.Default())), strings.Count(output, "name=ROCSHMEM_"))
}

// programs is the folder of what build has compiled, which TestMain removes.
var (
	programs      string
	programsMutex sync.Mutex
)

// build compiles a program of this repository, once.
func build(t *testing.T, folder string) string {
	t.Helper()
	programsMutex.Lock()
	defer programsMutex.Unlock()
	if programs == "" {
		dir, err := os.MkdirTemp("", "programs-") //nolint:usetesting // it outlasts this test
		require.NoError(t, err)
		programs = dir
	}
	path := filepath.Join(programs, filepath.Base(folder))
	if _, err := os.Stat(path); err != nil {
		out, err := exec.CommandContext(t.Context(), testkit.Program(t, "go"), "build", "-o", path, "../"+folder).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	return path
}

func TestRingUnderLaunchers(t *testing.T) {
	needKernels(t)
	ring := build(t, "examples/ring")
	for _, how := range []string{"openmpi", "mpich"} {
		t.Run(how, func(t *testing.T) {
			cmd := mpitest.Command(t, how, 4, ring)
			cmd.Env = append(cmd.Environ(), "ROCSHMEM_BOOTSTRAP_TIMEOUT=120")
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
			for pe := range 4 {
				assert.Contains(t, string(out), fmt.Sprintf("PE %d got %d\n", pe, (pe+3)%4))
			}
		})
	}
}

func TestExampleStall(t *testing.T) {
	mostlyWaits(t)
	cmd := exec.CommandContext(t.Context(), build(t, "examples/stall"))
	out, _ := cmd.CombinedOutput()
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
	assert.Contains(t, string(out), "barrier: 3 of 4 arrived; missing: PE 2")
}

func TestExampleMoE(t *testing.T) {
	needKernels(t)
	moe := build(t, "examples/moe")
	run := func(t *testing.T, cmd *exec.Cmd) {
		t.Helper()
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Equal(t, 3, strings.Count(string(out), "tokens are right"), "%s", out)
	}
	run(t, exec.CommandContext(t.Context(), moe, "-n", "3"))
	t.Run("ro", func(t *testing.T) {
		cmd := mpitest.Command(t, "openmpi", 3, moe)
		cmd.Env = append(cmd.Environ(), environ("BOOTSTRAP_TIMEOUT=120", "BACKEND=ro", "DISABLE_MIXED_IPC=1", "HEAP_SIZE=8M")...)
		run(t, cmd)
	})
}
