//go:build linux

package test

import "testing"

func TestOpenMPI5(t *testing.T) {
	t.Run("ro on one node", func(t *testing.T) {
		suite(t, job{pes: 2, how: "openmpi5", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}})
	})
	t.Run("ro over TCP", func(t *testing.T) {
		suite(t, job{pes: 3, how: "openmpi5-tcp", through: onTwoNodes, env: []string{"BACKEND=ro"}})
	})
}
