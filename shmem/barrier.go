//go:build linux

package shmem

import (
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// Barrier waits for every PE of the job, as [Team.Barrier] does for a team.
func (pe *PE) Barrier() error {
	if err := pe.healthy("barrier"); err != nil {
		return err
	}
	return pe.world.agree("barrier", nil)
}

// Barrier completes the operations of the default context, and waits until all
// members have done so. It does not wait for kernels: see [PE.Synchronize].
func (t *Team) Barrier() error { return t.agree("barrier", nil) }

// begin starts a collective call, and notes the user's line for its barriers.
func (t *Team) begin(call string) error {
	if err := t.ready(call); err != nil {
		return err
	}
	if t.pe.traced {
		t.pe.logAt(config.LevelAPI, call, "members", t.Size())
	}
	t.site = t.pe.main.sites.Caller()
	return nil
}

// sync is a barrier inside a call that all members are known to be in.
func (t *Team) sync(call string) error {
	_, err := t.meet(call, 0)
	return err
}

// The flags in a barrier's digest, which spread from any member to all.
const (
	discord     = 1 << iota // the members differ, or one refuses the call
	occupied                // a member's kernels are running on its GPU
	digestFlags = discord | occupied
)

// meet is the barrier of package barrier, on a digest of 56 bits. It returns the
// flags that any member has set, and discord if the rest differs between members.
func (t *Team) meet(call string, digest uint64) (flags uint64, err error) {
	c, distances := t.pe.main, t.distances
	c.record(synclog.Barrier, uint64(t.shape.Slot), uint64(t.shape.Size), 0)
	t.progress.Round++
	if err := c.quiet(); err != nil {
		return 0, err
	}
	if t.pe.sanitizer != nil {
		t.pe.sanitizer.Arrive(t.key())
	}
	for first := 0; first < len(distances); first += barrier.Radix - 1 {
		last := min(first+barrier.Radix-1, len(distances))
		if err := t.tell(first, last, digest); err != nil {
			return 0, err
		}
		for i := first; i < last; i++ {
			m, err := t.hear(call, i)
			if err != nil {
				return 0, err
			}
			digest |= m.Call() & digestFlags
			if (m.Call()^digest)&^digestFlags != 0 {
				digest |= discord
			}
			if p := t.progress; m.Site() != t.site && p.DifferedAt == 0 {
				p.Mine, p.Theirs, p.Sender, p.DifferedAt = t.site, m.Site(), uint64(t.shape.PE(t.rank-distances[i])), p.Round
			}
		}
	}
	if t.pe.sanitizer != nil {
		t.pe.sanitizer.Depart()
	}
	c.record(synclog.BarrierExit, uint64(t.shape.Slot), uint64(t.shape.Size), 0)
	return digest & digestFlags, nil
}

// inbox returns where this round's message from a distance lies in the control memory.
func (t *Team) inbox(distance int) uint64 {
	return t.pe.layout.hostTeam(t.shape.Slot) + barrier.Line*uint64(1+distance) + t.progress.Round%2*uint64(region.SizeOf[barrier.Message]())
}

// tell sends the messages of one step.
func (t *Team) tell(first, last int, digest uint64) error {
	c := t.pe.main
	c.scratch = barrier.NewMessage(t.progress.Round, digest, t.site)
	for i := first; i < last; i++ {
		if err := c.start(t.shape.PE(t.rank+t.distances[i]), backend.Control+backend.Address(t.inbox(i)), region.Bytes(c.scratch[:])); err != nil {
			return err
		}
	}
	return c.flush()
}

func (t *Team) hear(call string, distance int) (barrier.Message, error) {
	memory, at := t.pe.control.Host, t.inbox(distance)
	first, second := region.Word64(memory, at), region.Word64(memory, at+8)
	var spin watch.Spin
	var cause error
	for {
		m := barrier.Message{first.Load(), second.Load()}
		if m.IsOf(t.progress.Round) {
			return m, nil
		}
		if cause != nil { // after one more look, since a member may pass the barrier and then fail
			return m, t.stalled(call, cause)
		}
		cause = t.pe.watch.Pause(&spin)
	}
}
