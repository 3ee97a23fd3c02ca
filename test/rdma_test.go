//go:build linux && rdma

package test

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func init() {
	bodies["link-down"] = func(r *rank) {
		box := alloc[int64](r, 1)
		if r.me == 1 {
			must(box.WaitUntil(0, shmem.EQ, -1))
		}
		must(shmem.FetchAdd(box, 1, 0, 1))
		ok(setLink("down"))
		for {
			ok(box.Store(1, 0, 1))
			ok(r.Quiet())
		}
	}
	bodies["killed-amid-atomics"] = func(r *rank) {
		box := alloc[int64](r, 1)
		if r.me == 1 {
			must(box.WaitUntil(0, shmem.GE, 10))
			ok(syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}
		for {
			must(shmem.FetchAdd(box, 1, 0, 1))
		}
	}
}

func setLink(state string) error { return exec.Command("ip", "link", "set", "roce1", state).Run() }

// onRoCE puts PE 1 on a node and a NIC of its own, and the others together.
func onRoCE(t *testing.T, body string, pes int, env ...string) job {
	t.Helper()
	if name, _ := os.ReadFile("/sys/class/infiniband/rxe1/parent"); string(name) != "roce1\n" {
		testkit.Missing(t, "needs the Soft-RoCE devices that test/rdma.sh provides")
	}
	own := func(rank int) []string {
		return []string{fmt.Sprint("BOOTSTRAP_HOSTID=node", rank%2), fmt.Sprint("USE_IB_HCA=rxe", rank%2)}
	}
	return job{body: body, pes: pes, how: "id", own: own, env: append([]string{"BACKEND=gda"}, env...)}
}

// TestKernelsForTheGuest fills the cache of kernels, since compiling under
// emulation takes minutes.
func TestKernelsForTheGuest(t *testing.T) {
	needKernels(t)
	device, err := hip.Open(hip.Options{Platform: "cpu"})
	require.NoError(t, err)
	defer device.Close()
	var networked kernel.State
	networked.Queue.Depth = 1
	for _, source := range []hip.Source{
		kernel.Build(hip.Source{Name: "suite.hip", Code: suiteSource}, networked),
		kernel.Build(hip.Source{Name: "model.hip", Code: modelSource}, networked),
		kernel.Build(hip.Source{Name: "api.hip", Code: apiSource}, networked),
		kernel.Build(hip.Source{Name: "collectives.hip", Code: collectivesSource}, networked),
		kernel.Build(hip.Source{Name: kernel.ScanName, Code: kernel.Scan("unsigned long long", affineSource)}, kernel.State{}),
	} {
		module, err := device.Compile(source)
		require.NoError(t, err)
		if source.Name == "api.hip" { // a launch compiles a template's instance before it counts the arguments
			for _, instance := range []string{"app::pasted<__half>", "app::pasted<__hip_bfloat16>"} {
				require.ErrorContains(t, module.Launch(must(device.NewStream()), instance, hip.Dim{}, hip.Dim{}), "arguments, not 0")
			}
		}
		require.NoError(t, module.Close())
	}
}

func init() {
	onEachBackend["gda"] = func(t *testing.T) job { t.Helper(); return onRoCE(t, "", 2, "DISABLE_MIXED_IPC=1") }
}

func TestRDMASuite(t *testing.T) {
	t.Run("mixed IPC", func(t *testing.T) { suite(t, onRoCE(t, "", 3)) })
	t.Run("no IPC", func(t *testing.T) { suite(t, onRoCE(t, "", 3, "DISABLE_MIXED_IPC=1")) })
	t.Run("tiny queues", func(t *testing.T) { suite(t, onRoCE(t, "", 2, "GDA_SQ_SIZE=2")) })
}

func TestRDMAIsChosenAcrossNodes(t *testing.T) {
	output := onRoCE(t, "nothing", 2, "BACKEND=", "DEBUG_LEVEL=INFO", "GDA_SQ_SIZE=63", "GDA_TRAFFIC_CLASS=104").passes(t)
	assert.Contains(t, output, "passed on gda")
	assert.Contains(t, output, "nic=rxe1 port=1 gid_index=1 depth=63 traffic_class=104")
}

func TestRDMAKilledPeerIsNamed(t *testing.T) {
	output := onRoCE(t, "killed-amid-atomics", 2).fails(t)
	assert.Regexp(t, `PE 0: atomic.*PE 1`, output)
	assert.NotContains(t, output, "timed out")
}

func TestRDMALinkDownNamesThePeer(t *testing.T) {
	j := onRoCE(t, "link-down", 2)
	t.Cleanup(func() { require.NoError(t, setLink("up")) })
	output := j.fails(t)
	assert.Regexp(t, `PE 0: .*host context 0 on rxe0: .*PE 1`, output)
	assert.NotContains(t, output, "timed out")
}
