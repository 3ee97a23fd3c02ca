//go:build linux

package test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// The tests that need RDMA devices are in rdma_test.go, and rdma.sh runs them.

func TestGDASaysWhatIsMissing(t *testing.T) {
	// The name hides any NIC that this host has.
	output := job{body: "nothing", pes: 2, env: []string{"BACKEND=gda", "USE_IB_HCA=absent0"}}.fails(t)
	assert.Regexp(t, `the gda backend cannot run on PEs 0-1: (cannot load libibverbs|ROCSHMEM_USE_IB_HCA="absent0" matches no NIC)`, output)
}

func TestGDAWithNoDevice(t *testing.T) {
	if nics, _ := os.ReadDir("/sys/class/infiniband"); len(nics) > 0 {
		job{body: "nothing", pes: 2, env: []string{"BACKEND=gda"}}.passes(t)
		return
	}
	output := job{body: "nothing", pes: 2, env: []string{"BACKEND=gda"}}.fails(t)
	assert.Regexp(t, "cannot load libibverbs|this host has no RDMA device", output)
	if os.Getenv("ROCSHMEM_TEST_NO_SKIP") == "" {
		testkit.Missing(t, "this host has no RDMA device; test/rdma.sh runs the GDA tests in a guest that has")
	}
}
