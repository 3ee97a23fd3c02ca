//go:build linux

package gda

import (
	"testing"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
)

// Simulation is a network for whole jobs. Package shmem imports this one, so the
// tests that start it are outside, and this is all that they need of the inside.
type Simulation struct{ network *fake }

// Simulate makes the backend run on the fake network until the test ends.
func Simulate(t *testing.T) Simulation {
	t.Helper()
	network := roomy()
	network.install(t)
	return Simulation{network}
}

// install gives each PE of a node a NIC of this network.
func (f *fake) install(t *testing.T) {
	t.Helper()
	findNIC = func(cfg config.Config, _ []string, mine int) (topology.NIC, device, error) {
		return fakeHardware, f.newNIC(seat{cfg.Bootstrap.HostID, mine}), nil
	}
	t.Cleanup(func() { findNIC = openNIC })
}

// Counts returns the pairs that a PE of a node sends on, those that it answers on, the
// requests that it has posted, and how often it has rung the doorbell.
func (s Simulation) Counts(host string, place int) (sending, answering, requests, doorbells int64) {
	s.network.mutex.Lock()
	defer s.network.mutex.Unlock()
	nic := s.network.nics[seat{host, place}]
	return nic.sending.Load(), nic.answering.Load(), nic.requests.Load(), nic.doorbells.Load()
}
