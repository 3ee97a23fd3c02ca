//go:build !static

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// onHost runs a command in dir, within namespaces whose /sys a script of testdata/hosts makes up.
func onHost(t *testing.T, script, dir, command string) string {
	t.Helper()
	unshare := testkit.Program(t, "unshare")
	if out, err := exec.CommandContext(t.Context(), unshare, "-rm", "mount", "-t", "tmpfs", "none", "/sys").CombinedOutput(); err != nil {
		testkit.Missing(t, "no user namespace can mount here: %s", out)
	}
	host, err := filepath.Abs(filepath.Join("testdata", "hosts", script))
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), unshare, "-rm", "bash", host, "bash", "-c", command)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "ROCM_PATH=" + dir}
	out, _ := cmd.CombinedOutput() // an error that doctor finds makes it fail
	return string(out)
}

func TestDoctorOnMadeUpHosts(t *testing.T) {
	for name, c := range map[string]struct {
		host, command, settings string
		wants                   []string
	}{
		"gid-absent": {
			"roce-pod.sh", "rocshmem-env doctor --rocm hygon job.sh", "HEAP_SIZE=4194304 IB_GID_INDEX=3",
			[]string{"job.sh:3: error: ", "entry 3 of mlx5_0 is empty; RoCE v2 on IPv4 is entry 7 [host]\n    fix: ROCSHMEM_IB_GID_INDEX=7\n"},
		},
		"mixed-link-layers": {
			"mixed-link-layers.sh", "rocshmem-env doctor job.sh", "HEAP_SIZE=4194304",
			[]string{"warning: some PEs would get an Ethernet NIC (mlx5_0)", "cannot connect [host]\n    fix: ROCSHMEM_HCA_LIST=mlx5_1,mlx5_2\n"},
		},
		// The process has CAP_IPC_LOCK there, which lifts no limit.
		"rootless-memlock": {
			"roce-pod.sh", "ulimit -l 64 && rocshmem-env doctor job.sh", "HEAP_SIZE=4294967296",
			[]string{"job.sh:2: warning: the gda backend locks at least 4 GiB, with the heap", "the locked-memory limit is 64 KiB"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			job := "export ROCSHMEM_BACKEND=gda" + strings.ReplaceAll(" "+c.settings, " ", "\nexport ROCSHMEM_") + "\nsrun ./app\n"
			require.NoError(t, os.WriteFile(filepath.Join(dir, "job.sh"), []byte(job), 0o600))
			out := onHost(t, c.host, dir, c.command)
			for _, want := range c.wants {
				assert.Contains(t, out, want)
			}
		})
	}
}

func TestDoctorAsksAMDSMIOnlyWithItsDriver(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "lib"), 0o700))
	out, err := exec.CommandContext(t.Context(), testkit.Program(t, "cc"), "-shared", "-fPIC", "-DINIT_STATUS=0",
		"-o", filepath.Join(dir, "lib", "libamd_smi.so.0"), "../../internal/native/amdsmi/testdata/fake.c").CombinedOutput()
	require.NoError(t, err, "%s", out)

	const doctor = "ROCSHMEM_HEAP_SIZE=68719476736 rocshmem-env doctor"
	assert.NotContains(t, onHost(t, "roce-pod.sh", dir, doctor), "MI300X")
	withDriver := onHost(t, "roce-pod.sh", dir, "mkdir -p /sys/module/amdgpu && "+doctor)
	assert.Contains(t, withDriver, "AMD Instinct MI300X, 192 GiB, 42 GiB free, SPX, NPS1")
	assert.Contains(t, withDriver, "is 64 GiB, but only 42 GiB of memory is free on the AMD Instinct MI300X at 0000:05:00.0 [host]")
}
