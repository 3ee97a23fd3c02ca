//go:build linux

// Package mpitest starts the ranks of a test under a real MPI launcher.
package mpitest

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var transports = map[string][]string{
	"openmpi":     {"--mca", "btl", "self,vader"},
	"openmpi-tcp": {"--mca", "btl", "self,tcp", "--mca", "osc", "pt2pt"},
	"openmpi-ucx": {"--mca", "btl", "self,tcp", "--mca", "osc", "ucx"},
}

// Command returns a command that runs args as n ranks of this host, under
// flavor, which is "mpich", "openmpi", or Open MPI over TCP: "openmpi-tcp" with
// osc/pt2pt, "openmpi-ucx" with osc/ucx. Ranks inherit its Env, to which the
// caller may append. Their traffic stays in shared memory and on loopback. The
// launcher is stopped when the test ends.
func Command(tb testing.TB, flavor string, n int, args ...string) *exec.Cmd {
	tb.Helper()
	return CommandContext(tb.Context(), tb, flavor, n, args...)
}

// CommandContext is [Command] with a launcher that is stopped when ctx ends.
func CommandContext(ctx context.Context, tb testing.TB, flavor string, n int, args ...string) *exec.Cmd {
	tb.Helper()
	var launcher string
	var options []string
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
	case "mpich":
		launcher = "mpiexec.hydra"
		options = []string{"-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1", "-iface", "lo"}
	default:
		tb.Fatalf("unknown MPI %q", flavor)
	}
	options = append(append(options, "-n", strconv.Itoa(n)), args...)
	cmd := exec.CommandContext(ctx, testkit.Program(tb, launcher), options...)
	cmd.Env = append(os.Environ(), "UCX_NET_DEVICES=lo", "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME==lo")
	if flavor == "openmpi-ucx" {
		cmd.Env = append(cmd.Env, "UCX_TLS=tcp,self")
	}
	// A launcher that is killed outright leaves its ranks behind.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}
