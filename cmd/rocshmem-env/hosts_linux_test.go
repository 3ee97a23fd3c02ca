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

// Each script of testdata/hosts makes up a /sys, in namespaces of its own.
func TestDoctorOnMadeUpHosts(t *testing.T) {
	unshare := testkit.Program(t, "unshare")
	if out, err := exec.CommandContext(t.Context(), unshare, "-rm", "mount", "-t", "tmpfs", "none", "/sys").CombinedOutput(); err != nil {
		testkit.Missing(t, "no user namespace can mount here: %s", out)
	}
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
			[]string{"job.sh:2: warning: the gda backend locks the heap of 4 GiB", "the locked-memory limit is 64 KiB"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			host, err := filepath.Abs(filepath.Join("testdata", "hosts", c.host))
			require.NoError(t, err)
			dir := t.TempDir()
			job := "export ROCSHMEM_BACKEND=gda" + strings.ReplaceAll(" "+c.settings, " ", "\nexport ROCSHMEM_") + "\nsrun ./app\n"
			require.NoError(t, os.WriteFile(filepath.Join(dir, "job.sh"), []byte(job), 0o600))
			cmd := exec.CommandContext(t.Context(), unshare, "-rm", "bash", host, "bash", "-c", c.command)
			cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "ROCM_PATH=" + dir}
			out, _ := cmd.CombinedOutput() // an error that it finds makes it fail
			for _, want := range c.wants {
				assert.Contains(t, string(out), want)
			}
		})
	}
}
