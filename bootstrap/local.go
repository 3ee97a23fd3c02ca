//go:build linux

package bootstrap

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/config"
)

// Local returns the groups of size PEs in this process, by rank. It opens no
// socket.
func Local(cfg config.Config, size int) ([]*Group, error) {
	if err := checkPlace(cfg, 0, size); err != nil {
		return nil, err
	}
	c := &coordinator{closed: func(bool) {}}
	greeting := hello(cfg, 0, size)
	groups := make([]*Group, size)
	for rank := range groups {
		g := newGroup(rank, size)
		greeting.Rank = rank
		self := &member{hello: greeting, send: g.receive}
		g.send = func(m message) { c.handle(self, m) }
		g.hangUp = func() { close(g.ended) }
		c.admit(self)
		groups[rank] = g
	}
	for _, g := range groups {
		<-g.answers // the welcome: PEs with one Config cannot disagree
	}
	return groups, nil
}

func checkPlace(cfg config.Config, rank, size int) error {
	if err := cfg.Validate(); err != nil {
		return err
	}
	if err := checkRank(rank, size); err != nil {
		return fmt.Errorf("bootstrap: %w", err)
	}
	return nil
}

func checkRank(rank, size int) error {
	switch {
	case size < 1 || size > maxPEs:
		return fmt.Errorf("a job has 1 to %d PEs, not %d", maxPEs, size)
	case rank < 0 || rank >= size:
		return fmt.Errorf("a job of %d PEs has no PE %d", size, rank)
	}
	return nil
}
