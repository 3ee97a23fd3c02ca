//go:build linux

package gda_test

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/backends/gda"
	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func each(size int, body func(rank int) error) []error {
	errs := make([]error, size)
	var all sync.WaitGroup
	for rank := range size {
		all.Go(func() { errs[rank] = body(rank) })
	}
	all.Wait()
	return errs
}

func firstError(errs []error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// startJob starts PEs that meet over TCP, as those of a real job do, with eight
// on each made-up node. All their traffic takes the fake NIC.
func startJob(t *testing.T, size int) ([]*shmem.PE, config.Config) {
	t.Helper()
	cfg := config.Default()
	cfg.Backend, cfg.DisableMixedIPC, cfg.HeapSize, cfg.HIP.Platform = config.BackendGDA, true, 1<<20, "cpu"
	cfg.Bootstrap.SocketIfname, cfg.Bootstrap.Timeout = "=lo", 300
	id, err := bootstrap.NewID(cfg)
	require.NoError(t, err)
	pes := make([]*shmem.PE, size)
	require.NoError(t, firstError(each(size, func(rank int) (err error) {
		own := cfg
		own.Bootstrap.HostID = fmt.Sprint("node", rank/8)
		pes[rank], err = shmem.InitWithID(t.Context(), own, id, rank, size)
		return err
	})))
	return pes, cfg
}

func goMemory() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc + stats.StackInuse
}

// simulated has the messages in a barrier, by the number of PEs.
var simulated = map[int]int64{64: 14, 512: 21}

// With -v, this prints the rows of the table in docs/performance.md.
func TestSimulatedJobsGrowAsLogN(t *testing.T) {
	for size, messages := range simulated {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			var files unix.Rlimit
			require.NoError(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &files))
			if need := uint64(4*size + 100); files.Cur < need {
				t.Skipf("needs %d open files (ulimit -n)", need)
			}
			network, before := gda.Simulate(t), goMemory()
			pes, cfg := startJob(t, size)
			require.NoError(t, firstError(each(size, func(rank int) error { return pes[rank].Barrier() })))
			memory := (goMemory() - before) / uint64(size)

			for rank := range size {
				sending, answering, requests, _ := network.Counts(fmt.Sprint("node", rank/8), rank%8)
				require.Equal(t, []int64{messages + 1, messages + 1, messages}, []int64{sending, answering, requests}, "PE %d", rank)
			}
			locked := pinned.Estimate(cfg)
			t.Logf("| %d | %d KiB | %d + %[3]d | %.1f MiB | %d |", size, memory>>10, messages+1,
				float64(locked.Context+uint64(messages+1)*locked.Pair)/(1<<20), messages)
			require.NoError(t, firstError(each(size, func(rank int) error { return pes[rank].Close() })))
		})
	}
}

// Most of the PEs that wait hear nothing from those that are missing.
func TestALargeBarrierNamesWhoIsMissing(t *testing.T) {
	const size = 100
	gda.Simulate(t)
	pes, _ := startJob(t, size)
	var entered sync.WaitGroup
	entered.Add(size - 2)
	go func() {
		entered.Wait()
		time.Sleep(time.Second)
		pes[17].Abort(errors.New("it has waited long enough"))
	}()
	for rank, err := range each(size, func(rank int) error {
		if err := pes[rank].Barrier(); err != nil || rank == 17 || rank == 93 { // this one connects the pairs
			return err
		}
		entered.Done()
		return pes[rank].Barrier()
	}) {
		if rank != 17 && rank != 93 {
			assert.ErrorContains(t, err, "barrier: 98 of 100 arrived; missing: PEs 17,93 (PE 17 failed", "PE %d", rank)
		}
	}
	for _, err := range each(size, func(rank int) error { return pes[rank].Close() }) {
		assert.ErrorContains(t, err, "it has waited long enough")
	}
}
