//go:build linux

package gda_test

import (
	_ "embed"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/backends/gda"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/network.hip
var networkSource string

// This takes a GPU through the queue where there is one, with no NIC or MPI. Past
// fifteen PEs, a reduction fetches its operands in groups.
func TestKernelsOnTheFakeNIC(t *testing.T) {
	device, err := hip.Open(hip.Options{})
	require.NoError(t, err)
	defer device.Close()
	sizes := []int{3}
	if device.Platform() == "cpu" {
		testkit.Program(t, "c++")
		sizes = append(sizes, 17)
	}
	gda.Simulate(t)
	cfg := config.Default()
	cfg.Backend, cfg.DisableMixedIPC, cfg.HeapSize, cfg.WaitTimeout = config.BackendGDA, true, 4<<20, 60
	for _, size := range sizes {
		assert.NoError(t, shmem.Run(t.Context(), cfg, size, func(pe *shmem.PE) error {
			const n = 200_001
			floats, floatsErr := shmem.Alloc[float32](pe, 2*n)
			words, wordsErr := shmem.Alloc[uint64](pe, 2)
			faults, faultsErr := shmem.Alloc[int32](pe, 5)
			program, err := pe.Compile("network.hip", networkSource)
			if err := errors.Join(floatsErr, wordsErr, faultsErr, err); err != nil {
				return err
			}
			got := make([]int32, faults.Len())
			err = errors.Join(
				program.Launch("network", hip.Dim{}, hip.Dim{X: 96}, floats.Slice(0, n), floats.Slice(n, 2*n), int32(n), words, words.Slice(1, 2), faults),
				pe.Synchronize(), faults.Get(pe.Rank(), 0, got))
			assert.Equal(t, make([]int32, len(got)), got, "PE %d of %d", pe.Rank(), size)
			return err
		}))
	}
}

// With -v, this prints the counts that docs/performance.md has.
func TestAKernelsSmallOperationsShareDoorbells(t *testing.T) {
	testkit.Program(t, "c++")
	const threads, each = 256, 100
	network, cfg := gda.Simulate(t), config.Default()
	cfg.Backend, cfg.DisableMixedIPC, cfg.HeapSize, cfg.WaitTimeout = config.BackendGDA, true, 4<<20, 60
	job, err := shmem.Start(t.Context(), cfg, 2)
	require.NoError(t, err)
	defer job.Close()
	var words [2]shmem.Buffer[int64]
	var programs [2]*shmem.Program
	require.NoError(t, job.Each(func(pe *shmem.PE) (err error) {
		if words[pe.Rank()], err = shmem.Alloc[int64](pe, 2*threads*each); err == nil {
			programs[pe.Rank()], err = pe.Compile("network.hip", networkSource)
		}
		return err
	}))
	for adds, name := range []string{"puts", "adds"} {
		_, _, posts, doorbells := network.Counts("", 0)
		require.NoError(t, programs[0].Launch("scatter", hip.Dim{}, hip.Dim{X: threads}, words[0], int32(each), int32(adds)))
		require.NoError(t, job.PEs()[0].Synchronize())
		_, _, allPosts, allDoorbells := network.Counts("", 0)
		t.Logf("%s: %d posts, %d doorbells", name, allPosts-posts, allDoorbells-doorbells)
		assert.EqualValues(t, threads*each, allPosts-posts, name)
		assert.Less(t, allDoorbells-doorbells, int64(threads*each), name) // how many less depends on the scheduler
		got := make([]int64, words[1].Len())
		require.NoError(t, words[1].Get(1, 0, got))
		assert.True(t, slices.Equal(slices.Repeat([]int64{int64(1 + adds), 0}, threads*each), got), name)
	}
}
