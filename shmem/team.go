//go:build linux

package shmem

import (
	"encoding/binary"
	"fmt"
)

// Team is a set of PEs with ranks of its own, as one member sees it. As the
// argument of a kernel it is a rocshmem_team_t.
type Team struct {
	pe                  *PE
	slot                int
	start, stride, size int // in ranks of the job
	rank                int
	round               uint64 // barriers so far
	closed              bool
}

// World returns the team of all PEs.
func (pe *PE) World() *Team { return pe.world }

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
	return t.size
}

// WorldRank returns the rank in the job of a member, or -1 if there is no such member.
func (t *Team) WorldRank(member int) int {
	if member < 0 || member >= t.Size() {
		return -1
	}
	return t.start + member*t.stride
}

// KernelArg is how [hip.Module.Launch] takes t. For nil it is ROCSHMEM_TEAM_INVALID.
func (t *Team) KernelArg() []byte {
	var fields [4]int32
	if t != nil && !t.closed {
		fields = [4]int32{int32(t.slot), int32(t.start), int32(t.stride), int32(t.size)}
	}
	arg, _ := binary.Append(nil, binary.NativeEndian, fields) // cannot fail for an array
	return arg
}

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
// call it with the same arguments. Those not in the new team get nil.
//
// A PE is in at most ROCSHMEM_MAX_NUM_TEAMS teams besides the world.
func (t *Team) Split(start, stride, size int) (*Team, error) {
	if err := t.agree("split", nil, argument{"start", int64(start)}, argument{"stride", int64(stride)}, argument{"size", int64(size)}); err != nil {
		return nil, err
	}
	if start < 0 || stride < 1 || size < 1 || start >= t.size || size-1 > (t.size-1-start)/stride {
		return nil, fmt.Errorf("split: %w: %d members from %d in steps of %d, in a team of %d", ErrArgument, size, start, stride, t.size)
	}
	pe, steps := t.pe, t.rank-start
	member := steps >= 0 && steps%stride == 0 && steps/stride < size
	slot, err := t.commonSlot(member)
	if err != nil {
		return nil, err
	}
	if uint64(slot) >= pe.layout.slots {
		return nil, fmt.Errorf("split: the pool of teams is %w at %d; raise ROCSHMEM_MAX_NUM_TEAMS", ErrExhausted, pe.cfg.MaxNumTeams)
	}
	var team *Team
	if member {
		team = &Team{pe: pe, slot: slot, start: t.WorldRank(start), stride: t.stride * min(stride, t.size), size: size, rank: steps / stride}
		pe.teams[slot] = team
		clear(pe.control.Host[pe.layout.control(slot, 0)-pe.layout.control(0, 0):][:pe.layout.row])
		if err := pe.zero(pe.layout.flags+uint64(slot)*pe.layout.row, pe.layout.row); err != nil {
			return nil, err
		}
	}
	return team, t.sync("split")
}

// commonSlot returns the first slot that is free on every member of a new team.
func (t *Team) commonSlot(member bool) (int, error) {
	for candidate := 1; ; {
		mine := candidate
		for member && t.pe.teams[mine] != nil {
			mine++
		}
		all, err := t.exchange("split", nil, uint64(mine))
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
	if t.slot == 0 {
		return fmt.Errorf("close: %w: the world lasts as long as its PE", ErrArgument)
	}
	if err := t.barrier("close of a team"); err != nil {
		return err
	}
	t.closed = true
	delete(t.pe.teams, t.slot)
	return nil
}
