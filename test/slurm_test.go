//go:build linux && slurm

package test

import "testing"

// These tests run inside slurm.sh. Its nodes are one host, unless HOSTID says otherwise.
func TestSlurmRunsTheSuite(t *testing.T) {
	for _, how := range []string{"srun-pmix", "srun-pmi2"} {
		t.Run(how+" ipc", func(t *testing.T) { suite(t, job{pes: 3, how: how, env: []string{"BACKEND=ipc"}}) })
		t.Run(how+" ro", func(t *testing.T) {
			suite(t, job{pes: 2, how: how, env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}})
		})
	}
}
