//go:build linux

package amdsmi

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func fake(t *testing.T, flags ...string) library {
	t.Helper()
	path := filepath.Join(t.TempDir(), "libfake.so")
	args := append([]string{"-shared", "-fPIC", "-o", path, "testdata/fake.c"}, flags...)
	out, err := exec.CommandContext(t.Context(), testkit.Program(t, "cc"), args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	lib, err := dl.Open([]string{path}, nil)
	require.NoError(t, err)
	return library{lib}
}

func TestGPUs(t *testing.T) {
	lib := fake(t, "-DINIT_STATUS=0")
	for range 2 { // the second start fails unless the first was shut down
		gpus, err := lib.gpus()
		require.NoError(t, err)
		assert.Equal(t, []topology.GPU{
			{
				Vendor: "amd", Name: "AMD Instinct MI300X", Address: "0000:05:00.0", Memory: 192 << 30,
				Used: 150 << 30, ComputePartition: "SPX", MemoryPartition: "NPS1",
			},
			{Vendor: "amd", Name: "AMD Instinct MI300X", Address: "0000:e5:00.0", Memory: 192 << 30},
			{Vendor: "amd", Name: "AMD GPU", Address: "10002:e5:1f.7"},
		}, gpus)
	}
}

func TestFailures(t *testing.T) {
	_, err := fake(t, "-DINIT_STATUS=34").gpus()
	require.EqualError(t, err, "amdsmi_init: status 34")
	_, err = fake(t, "-DINIT_STATUS=0", "-Damdsmi_get_gpu_device_bdf=other").gpus()
	require.EqualError(t, err, "AMD SMI lacks amdsmi_get_gpu_device_bdf")
}
