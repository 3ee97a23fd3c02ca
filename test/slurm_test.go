//go:build linux && slurm

package test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/mpitest"
)

// These tests run inside slurm.sh. Its nodes are one host, unless HOSTID says otherwise.
func TestSlurmRunsTheSuite(t *testing.T) {
	for _, how := range []string{"srun-pmix", "srun-pmi2"} {
		t.Run(how+" ipc", func(t *testing.T) { suite(t, job{pes: 3, how: how, env: []string{"BACKEND=ipc"}}) })
		t.Run(how+" ro", func(t *testing.T) {
			suite(t, job{pes: 2, how: how, env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}})
		})
	}
}

func TestSlurmWithNoMPIGetsOurAdvice(t *testing.T) {
	output := job{body: "nothing", pes: 2, how: "srun-none"}.fails(t)
	assert.Contains(t, output, "use srun --mpi=pmix for Open MPI")
	assert.NotContains(t, output, "MPI_Init", "Open MPI must not get to abort")
}

// A shell from "srun --pty" is a step of one task.
func TestSlurmStepOfOneTaskHonoursN(t *testing.T) {
	needKernels(t)
	out, err := mpitest.Command(t, "srun-none", 1, "sh", "-c", `"$0" -n 3`, build(t, "examples/ring")).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "PE 0 got 2")
}
