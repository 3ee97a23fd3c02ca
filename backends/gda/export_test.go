//go:build linux

package gda

import (
	"testing"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// Simulation is a network for whole jobs. Package shmem imports this one, so the
// tests that start it are outside, and this is all that they need of the inside.
type Simulation struct{ network *fake }

// Simulate makes the backend run on the fake network until the test ends.
func Simulate(t *testing.T) Simulation {
	t.Helper()
	network, original := roomy(), backend.Lookup(config.BackendGDA)
	backend.Register(config.BackendGDA, backend.Driver{
		Usable: func(config.Config, *bootstrap.Group) error { return nil }, Connect: network.open, Queue: original.Queue,
	})
	t.Cleanup(func() { backend.Register(config.BackendGDA, original) })
	return Simulation{network}
}

// Counts returns the pairs that a PE sends on, those that it answers on, and the
// requests that it has posted.
func (s Simulation) Counts(rank int) (sending, answering, requests int64) {
	s.network.mutex.Lock()
	defer s.network.mutex.Unlock()
	nic := s.network.nics[rank]
	return nic.sending.Load(), nic.answering.Load(), nic.requests.Load()
}
