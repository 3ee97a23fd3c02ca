//go:build linux

package sanitizer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

const busy = `__global__ void busy(long *a) {
  long *mine = a + blockIdx.x;
  for (int i = 0; i < 20; i++) rocshmem_long_p(mine, *mine + 1, rocshmem_my_pe()), rocshmem_quiet();
}`

func TestAJobWithTooManyEventsFails(t *testing.T) {
	testkit.Program(t, "c++")
	cfg := config.Default()
	cfg.HIP.Platform, cfg.HIP.Sanitize, cfg.HeapSize = "cpu", true, 8<<20
	run := func() error {
		return shmem.Run(t.Context(), cfg, 2, func(pe *shmem.PE) error {
			a, err := shmem.Alloc[int64](pe, 200)
			if err != nil {
				return err
			}
			program, err := pe.Compile("busy.hip", busy)
			if err != nil {
				return err
			}
			return program.Launch("busy", hip.Dim{X: 200}, hip.Dim{}, a)
		})
	}
	require.NoError(t, run())
	sanitizer.LimitEvents(t, 1000)
	err := run()
	require.ErrorContains(t, err, "no more room")
	require.NotErrorIs(t, err, shmem.ErrRace)
}
