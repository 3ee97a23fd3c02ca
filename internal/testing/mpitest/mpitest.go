//go:build linux

// Package mpitest starts the ranks of a test under a real MPI launcher.
package mpitest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var transports = map[string][]string{
	"openmpi":      {"--mca", "btl", "self,vader", "--mca", "osc", "^ucx"}, // allows pt2pt, for hosts that forbid copies between processes
	"openmpi-tcp":  {"--mca", "btl", "self,tcp", "--mca", "osc", "pt2pt"},
	"openmpi-ucx":  {"--mca", "btl", "self,tcp", "--mca", "osc", "ucx"},
	"openmpi5":     {"--mca", "btl", "self,sm"},
	"openmpi5-tcp": {"--mca", "btl", "self,tcp"},
}

// Command returns a command that runs args as n ranks of this host, under
// flavor, which is "mpich", "openmpi", or Open MPI over TCP: "openmpi-tcp" with
// osc/pt2pt, "openmpi-ucx" with osc/ucx. The flavors "openmpi5" and "openmpi5-tcp"
// are the Open MPI in ROCSHMEM_TEST_OPENMPI5, and "srun-none", "srun-pmix" and
// "srun-pmi2" spread the ranks over the two nodes of test/slurm.sh.
//
// Ranks inherit the command's Env, to which the caller may append.
// Their traffic stays in shared memory and on loopback. The
// launcher is stopped when the test ends.
func Command(tb testing.TB, flavor string, n int, args ...string) *exec.Cmd {
	tb.Helper()
	return CommandContext(tb.Context(), tb, flavor, n, args...)
}

// CommandContext is [Command] with a launcher that is stopped when ctx ends.
func CommandContext(ctx context.Context, tb testing.TB, flavor string, n int, args ...string) *exec.Cmd {
	tb.Helper()
	var launcher string
	var options, env []string
	switch flavor {
	case "openmpi", "openmpi-tcp", "openmpi-ucx":
		launcher = "mpirun.openmpi"
		options = []string{
			"--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
			"--mca", "pml", "ob1",
			"--mca", "btl_tcp_if_include", "lo", "--mca", "oob_tcp_if_include", "lo",
			// Launchers that start together race to create a common directory.
			"--mca", "orte_tmpdir_base", tb.TempDir(),
		}
		options = append(options, transports[flavor]...)
	case "openmpi5", "openmpi5-tcp":
		root := os.Getenv("ROCSHMEM_TEST_OPENMPI5")
		if root == "" {
			testkit.Missing(tb, "needs an installation of Open MPI 5 in ROCSHMEM_TEST_OPENMPI5")
		}
		// Its launcher takes loopback only where there is nothing else.
		launcher, env = "unshare", []string{"LD_LIBRARY_PATH=" + filepath.Join(root, "lib"), "TMPDIR=" + tb.TempDir()}
		options = append([]string{
			"--net", "--map-root-user", "sh", "-c", `ip link set lo up && exec "$0" "$@"`, filepath.Join(root, "bin", "mpirun"),
			"--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
			"--mca", "pml", "ob1", "--mca", "osc", "^ucx", // as in docs/backends.md
			"--mca", "btl_tcp_if_include", "lo",
		}, transports[flavor]...)
	case "srun-none", "srun-pmix", "srun-pmi2":
		launcher, options = "srun", []string{"--mpi=" + strings.TrimPrefix(flavor, "srun-"), "--nodes=" + strconv.Itoa(min(n, 2))}
		if flavor != "srun-none" { // its ranks wait for no other, and srun can lose the output of a step that it kills
			options = append(options, "--kill-on-bad-exit")
		}
		env = []string{"OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,tcp", "OMPI_MCA_osc=pt2pt"}
	case "mpich":
		launcher = "mpiexec.hydra"
		options = []string{"-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-iface", "lo"}
	default:
		tb.Fatalf("unknown MPI %q", flavor)
	}
	options = append(append(options, "-n", strconv.Itoa(n)), args...)
	cmd := exec.CommandContext(ctx, testkit.Program(tb, launcher), options...)
	cmd.Env = append(os.Environ(), "UCX_NET_DEVICES=lo", "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME==lo")
	// Tests share few cores, so a rank that waits must not spin.
	cmd.Env = append(cmd.Env, "OMPI_MCA_mpi_yield_when_idle=1", "ROCSHMEM_RO_PROGRESS_DELAY=50")
	cmd.Env = append(cmd.Env, env...)
	if flavor == "openmpi-ucx" {
		// Newer releases of Open MPI refuse UCX over TCP unless it is allowed.
		cmd.Env = append(cmd.Env, "UCX_TLS=tcp,self", "OMPI_MCA_opal_common_ucx_tls=any", "OMPI_MCA_opal_common_ucx_devices=any")
	}
	// A launcher that is killed outright leaves its ranks behind.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}
