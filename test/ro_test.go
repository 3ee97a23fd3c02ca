//go:build linux

package test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/shmem"
)

func init() {
	for name, signal := range map[string]syscall.Signal{"peer-killed": syscall.SIGKILL, "peer-stopped": syscall.SIGSTOP} {
		bodies[name] = func(r *rank) {
			word := alloc[int64](r, 1)
			if r.me == 1 {
				must(word.WaitUntil(0, shmem.GE, 10))
				ok(syscall.Kill(os.Getpid(), signal))
				must(word.WaitUntil(0, shmem.LT, 0))
			}
			for {
				must(shmem.FetchAdd(word, 1, 0, 1))
			}
		}
	}
}

// onTwoNodes puts PEs 0 and 1 on one made-up node, and the rest on another.
func onTwoNodes(rank int) []string {
	return []string{"env", fmt.Sprint("ROCSHMEM_BOOTSTRAP_HOSTID=node", min(rank/2, 1))}
}

func TestRO(t *testing.T) {
	for _, how := range []string{"openmpi", "openmpi-tcp", "mpich"} {
		t.Run(how+" mixed", func(t *testing.T) {
			suite(t, job{pes: 3, how: how, through: onTwoNodes, env: []string{"BACKEND=ro"}})
		})
		t.Run(how+" unmixed", func(t *testing.T) {
			suite(t, job{pes: 2, how: how, env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}})
		})
	}
	t.Run("openmpi-ucx unmixed", func(t *testing.T) {
		suite(t, job{pes: 2, how: "openmpi-ucx", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}})
	})
}

// TestRO has the queue in the device's memory.
func TestROWithItsQueueOnTheHost(t *testing.T) {
	needKernels(t)
	job{body: "kernels", pes: 2, how: "openmpi-tcp", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1", "RO_NET_CPU_QUEUE=1"}}.passes(t)
}

// The other tests pause for longer than the default, to spare the cores.
func TestROWithItsOwnPause(t *testing.T) {
	job{body: "host", pes: 2, how: "openmpi", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1", "RO_PROGRESS_DELAY=3"}}.passes(t)
}

func TestROAlone(t *testing.T) {
	job{body: "host", pes: 1, how: "openmpi", env: []string{"BACKEND=ro"}}.passes(t)
	job{body: "host", pes: 1, how: "mpich", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}}.passes(t)
}

func TestRONeedsALauncher(t *testing.T) {
	assert.Contains(t, job{body: "nothing", pes: 2, env: []string{"BACKEND=ro"}}.fails(t), "mpirun or srun")
}

func TestRONamesALostPeer(t *testing.T) {
	mostlyWaits(t)
	// A launcher that saw PE 1 die would kill PE 0 before it could speak.
	hidden := func(rank int) []string {
		if rank == 1 {
			return []string{"sh", "-c", `"$0"; exec sleep 600`}
		}
		return nil
	}
	for _, how := range []string{"openmpi", "openmpi-tcp", "mpich"} {
		t.Run(how+" killed", func(t *testing.T) {
			env := []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1", "WAIT_TIMEOUT=-1"}
			assert.Regexp(t, `PE 0: .*(PE 1 died|atomic on PE 1)`, job{body: "peer-killed", pes: 2, how: how, env: env, through: hidden}.fails(t))
		})
		t.Run(how+" stopped", func(t *testing.T) {
			env := []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1", "WAIT_TIMEOUT=3"}
			assert.Regexp(t, `PE 0: .*context.*: atomic on PE 1 did not complete \(timed out after 3s`, job{body: "peer-stopped", pes: 2, how: how, env: env}.fails(t))
		})
	}
}

func init() {
	// PE 0 stops PE 1, and lets it go on only once its own calls have returned.
	bodies["slow-peer"] = func(r *rank) {
		words := alloc[int64](r, 2)
		ok(words.Store(r.me, 0, int64(os.Getpid())))
		ok(r.Barrier())
		if r.me != 0 {
			must(words.WaitUntil(1, shmem.EQ, 1))
			return
		}
		pid, other := int(must(words.Load(1, 0))), must(r.NewContext())
		must(words.Load(2, 0))
		ok(syscall.Kill(pid, syscall.SIGSTOP))
		for !strings.Contains(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))), ") T ") {
			time.Sleep(time.Millisecond)
		}
		got := make(chan error)
		go func() { got <- failure(words.On(other).Load(1, 0)) }()
		time.Sleep(100 * time.Millisecond) // for the get to be under way
		ok(words.Store(2, 1, 1))
		ok(r.Quiet())
		ok(words.Store(1, 1, 1))
		ok(r.Fence())
		ok(syscall.Kill(pid, syscall.SIGCONT))
		ok(<-got)
		ok(other.Close())
	}
}

func TestROWaitsNeitherAtAFenceNorForAnotherContextsGet(t *testing.T) {
	job{body: "slow-peer", pes: 3, how: "openmpi-tcp", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1", "WAIT_TIMEOUT=30"}}.passes(t)
}
