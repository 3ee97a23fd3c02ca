//go:build linux

package shmem

import (
	"encoding/binary"
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
)

// Team is a set of PEs with ranks of its own, as one member sees it. As the
// argument of a kernel it is a rocshmem_team_t.
type Team struct {
	pe     *PE
	shape  barrier.Team
	rank   int
	closed bool

	distances []int             // of its barriers
	progress  *barrier.Progress // in the control memory
	site      site.ID           // of the call in progress
}

func (pe *PE) newTeam(shape barrier.Team) *Team {
	t := &Team{pe: pe, shape: shape, distances: barrier.Distances(shape.Size)}
	t.rank, _ = shape.Member(pe.rank)
	t.progress = &region.Values[barrier.Progress](pe.control.Host[pe.layout.hostTeam(shape.Slot):])[0]
	pe.mutex.Lock()
	defer pe.mutex.Unlock()
	pe.teams[shape.Slot] = t
	return t
}

// World returns the team of all PEs.
func (pe *PE) World() *Team {
	if pe == nil {
		return nil
	}
	return pe.world
}

// Rank returns this PE's number in the team, or -1 for nil.
func (t *Team) Rank() int {
	if t == nil {
		return -1
	}
	return t.rank
}

// Size returns the number of members, or -1 for nil.
func (t *Team) Size() int {
	if t == nil {
		return -1
	}
	return t.shape.Size
}

// WorldRank returns the rank in the job of a member, or -1 if there is no such member.
func (t *Team) WorldRank(member int) int {
	if member < 0 || member >= t.Size() {
		return -1
	}
	return t.shape.PE(member)
}

// KernelArg is how [hip.Module.Launch] takes t. For nil it is ROCSHMEM_TEAM_INVALID.
func (t *Team) KernelArg() []byte {
	var fields [4]int32
	if t != nil && !t.closed {
		fields = [4]int32{int32(t.shape.Slot), int32(t.shape.Start), int32(t.shape.Stride), int32(t.shape.Size)}
	}
	arg, _ := binary.Append(nil, binary.NativeEndian, fields) // cannot fail for an array
	return arg
}

// KernelAlign is how [hip.Module.Launch] aligns t inside a struct.
func (*Team) KernelAlign() int { return 4 }

func (t *Team) ready(call string) error {
	if t == nil {
		return fmt.Errorf("%s: %w: this PE is not in the team", call, ErrArgument)
	}
	if err := t.pe.healthy(call); err != nil || !t.closed {
		return err
	}
	return fmt.Errorf("%s: %w: the team is closed", call, ErrArgument)
}

// Split makes a team of size members of t: start, start+stride, and so on. All of t
// call it, and those not in the range that they give get nil. They may give different
// ranges, to make several teams at once, but all members of a range must give that one.
//
// A PE is in at most ROCSHMEM_MAX_NUM_TEAMS teams besides the world.
func (t *Team) Split(start, stride, size int) (*Team, error) {
	offers, err := t.exchange("split", uint64(start), uint64(stride), uint64(size))
	if err != nil {
		return nil, err
	}
	if err := t.checkRanges(offers); err != nil {
		return nil, err
	}
	pe := t.pe
	_, member := barrier.Team{Start: start, Stride: stride, Size: size}.Member(t.rank)
	slot, err := t.commonSlot(member)
	if err != nil {
		return nil, err
	}
	if uint64(slot) >= pe.layout.slots {
		return nil, fmt.Errorf("split: the pool of teams is %w at %d; raise ROCSHMEM_MAX_NUM_TEAMS", ErrExhausted, pe.cfg.MaxNumTeams)
	}
	var team *Team
	if member {
		clear(pe.control.Host[pe.layout.hostTeam(slot):][:pe.layout.barrierBytes])
		team = pe.newTeam(barrier.Team{Slot: slot, Start: t.WorldRank(start), Stride: t.shape.Stride * min(stride, t.shape.Size), Size: size})
		if err := (mover{c: pe.main, staged: true}).zero(pe.layout.kernelTeam(slot), pe.layout.barrierBytes); err != nil {
			return nil, err
		}
	}
	return team, t.sync("split")
}

// checkRanges gives every member the same verdict on the ranges of a Split.
func (t *Team) checkRanges(offers []offer) error {
	given := func(member int) (start, stride, size int) {
		values := offers[member].values
		return int(values[0]), int(values[1]), int(values[2])
	}
	text := func(member int) string {
		start, stride, size := given(member)
		return fmt.Sprintf("%d members from %d in steps of %d", size, start, stride)
	}
	checked := map[[5]uint64]bool{}
	for asker, o := range offers {
		if checked[o.values] {
			continue
		}
		checked[o.values] = true
		start, stride, size := given(asker)
		if start < 0 || stride < 1 || size < 1 || start >= t.Size() || size-1 > (t.Size()-1-start)/stride {
			return fmt.Errorf("split: %w: PE %d asks for %s, in a team of %d", ErrArgument, t.WorldRank(asker), text(asker), t.Size())
		}
		for i := range size {
			if member := start + i*stride; offers[member].values != o.values {
				return fmt.Errorf("split: %w: PE %d asks for %s, but PE %d, which is one of them, for %s",
					ErrArgument, t.WorldRank(asker), text(asker), t.WorldRank(member), text(member))
			}
		}
	}
	return nil
}

// commonSlot returns the first slot that is free on every member of a new team.
func (t *Team) commonSlot(member bool) (int, error) {
	for candidate := 1; ; {
		mine := candidate
		for member && t.pe.teams[mine] != nil {
			mine++
		}
		all, err := t.exchange("split", uint64(mine))
		highest := candidate
		for _, o := range all {
			highest = max(highest, int(o.values[0]))
		}
		if err != nil || highest == candidate {
			return candidate, err
		}
		candidate = highest
	}
}

// Close returns the team to the pool. It is collective, and no kernel may still
// use the team. Closing nil does nothing.
func (t *Team) Close() error {
	if t == nil || t.closed {
		return nil
	}
	if t.shape.Slot == 0 {
		return fmt.Errorf("close: %w: the world lasts as long as its PE", ErrArgument)
	}
	if err := t.agree("close of a team", nil); err != nil {
		return err
	}
	t.closed = true
	t.pe.mutex.Lock()
	defer t.pe.mutex.Unlock()
	delete(t.pe.teams, t.shape.Slot)
	return nil
}
