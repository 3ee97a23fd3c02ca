//go:build linux

package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// onEachBackend has a job of two PEs for each backend, with no IPC beside the
// network. The tests that run with RDMA devices add GDA's.
var onEachBackend = map[string]func(*testing.T) job{
	"ipc": func(*testing.T) job { return job{pes: 2, env: []string{"BACKEND=ipc"}} },
	"ro": func(*testing.T) job {
		return job{pes: 2, how: "openmpi-tcp", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}}
	},
}

func init() {
	bodies["contexts"] = func(r *rank) {
		count := alloc[int32](r, 1)
		r.compiled = must(r.Compile("suite.hip", suiteSource))
		r.everyone("contexts", 6, 8, count)
		fmt.Printf("%d of 6 blocks got a context\n", must(count.Load(r.me, 0)))
	}
}

func TestMaxNumContextsLimitsEachBackend(t *testing.T) {
	needKernels(t)
	for backend, on := range onEachBackend {
		t.Run(backend, func(t *testing.T) {
			for _, most := range []int{3, 5} {
				j := on(t)
				j.body, j.env = "contexts", append(j.env, fmt.Sprint("MAX_NUM_CONTEXTS=", most))
				output := j.passes(t)
				assert.Contains(t, output, "passed on "+backend)
				assert.Equal(t, 2, strings.Count(output, fmt.Sprint(most, " of 6 blocks")), output)
			}
		})
	}
}

func TestTheBackendAndItsPathsFollowTheSettings(t *testing.T) {
	run := func(env ...string) string {
		return job{body: "nothing", pes: 3, how: "openmpi-tcp", through: onTwoNodes, env: append(env, "DEBUG_LEVEL=INFO", "USE_IB_HCA=absent0")}.passes(t)
	}
	output := run()
	assert.Contains(t, output, "pe=0 backend=ro by_ipc=0-1\n")
	assert.Contains(t, output, "in_host_memory=false result_buffers=1024")
	output = run("DISABLE_MIXED_IPC=1", "RO_NET_CPU_QUEUE=1", "MAX_WF_BUFFERS=2")
	assert.Contains(t, output, "pe=0 backend=ro by_ipc=0\n")
	assert.Contains(t, output, "in_host_memory=true result_buffers=2")

	own := func(rank int) []string { return []string{fmt.Sprint("BOOTSTRAP_HOSTID=", rank)} }
	output = job{body: "nothing", pes: 2, how: "id", own: own, env: []string{"USE_IB_HCA=absent0"}}.fails(t)
	assert.Regexp(t, `ipc backend cannot run on PEs 0-1: .*more than one node\nthe gda backend cannot .*\nthe ro backend cannot `, output)
}
