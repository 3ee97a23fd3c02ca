//go:build linux

package shmem

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// Barrier waits for every PE of the job, as [Team.Barrier] does for a team.
func (pe *PE) Barrier() error { return pe.world.barrier("barrier") }

// Barrier completes the operations of the default context, and waits until all
// members have done so. It does not wait for kernels: see [PE.Synchronize].
func (t *Team) Barrier() error { return t.barrier("barrier") }

func (t *Team) barrier(call string) error {
	if err := t.ready(call); err != nil {
		return err
	}
	if t.pe.traced {
		t.pe.logAt(config.LevelAPI, call, "members", t.size)
	}
	return t.sync(call)
}

// sync has each member write the round's number to every member. That costs more
// messages than a tree, but each PE can then see for itself who is missing.
func (t *Team) sync(call string) error {
	pe, flags := t.pe, t.pe.layout.control(t.slot, 0)
	pe.main.record(synclog.Barrier, uint64(t.slot), uint64(t.size), 0)
	if err := pe.main.quiet(); err != nil {
		return err
	}
	t.round++
	if err := t.tell(flags, region.Bytes(single(pe.main, t.round))); err != nil {
		return err
	}
	if err := pe.main.flush(); err != nil {
		return err
	}
	var spin watch.Spin
	for member := range t.size {
		for t.word(flags, member) < t.round {
			if cause := pe.watch.Pause(&spin); cause != nil {
				return t.stalled(call, cause)
			}
		}
	}
	pe.main.record(synclog.BarrierExit, uint64(t.slot), uint64(t.size), 0)
	return nil
}

// tell writes data to this member's place in a row on every member.
func (t *Team) tell(row backend.Address, data []byte) error {
	for i := range t.size {
		member := (t.rank + 1 + i) % t.size // so that not all start with the same
		if err := t.pe.main.put(t.start+member*t.stride, row+backend.Address(len(data)*t.rank), data, false); err != nil {
			return err
		}
	}
	return nil
}

func (t *Team) word(row backend.Address, member int) uint64 {
	return region.Word64(t.pe.control.Host, uint64(row-backend.Control)+uint64(8*member)).Load()
}

func (t *Team) stalled(call string, cause error) error {
	var missing []int
	for member := range t.size {
		if t.word(t.pe.layout.control(t.slot, 0), member) < t.round {
			missing = append(missing, t.WorldRank(member))
		}
	}
	if len(missing) == 0 { // the last came just now
		return nil
	}
	return t.pe.watch.Ended(cause, "%v", &bootstrap.TimeoutError{What: call, Missing: missing, Size: t.size})
}

// offer is what one member brings to an exchange.
type offer struct {
	tag     uint64 // of the round and the call
	refused uint64 // not 0 if its own arguments are bad
	values  [6]uint64
}

const offerBytes = 64

// exchange is a barrier that returns every member's values. If any member has
// a refusal, all get an error, and the team stays in step.
func (t *Team) exchange(call string, refusal error, values ...uint64) ([]offer, error) {
	if err := t.ready(call); err != nil {
		return nil, err
	}
	// Offers take turns between two places, since a quick member may start the
	// next exchange while a slow one still reads.
	pe, row := t.pe, t.pe.layout.control(t.slot, 1+int(t.round%2)*offerBytes/8)
	mine := []offer{{tag: t.round<<32 | uint64(crc32.ChecksumIEEE([]byte(call)))}}
	copy(mine[0].values[:], values)
	if refusal != nil {
		mine[0].refused = 1
	}
	if err := t.tell(row, region.Bytes(mine)); err != nil {
		return nil, err
	}
	if err := t.barrier(call); err != nil {
		return nil, err
	}
	all := slices.Clone(region.Values[offer](pe.control.Host[row-backend.Control:])[:t.size])
	if odd := slices.IndexFunc(all, func(o offer) bool { return o.tag != mine[0].tag }); odd >= 0 {
		return nil, pe.watch.Fail(fmt.Errorf("%s: PE %d is in a different collective call", call, t.WorldRank(odd)))
	}
	if odd := slices.IndexFunc(all, func(o offer) bool { return o.refused != 0 }); odd >= 0 && refusal == nil {
		refusal = fmt.Errorf("%s: %w: PE %d could not make the call", call, ErrArgument, t.WorldRank(odd))
	}
	return all, refusal
}

// argument is one that all members of a collective call must give alike.
type argument struct {
	name  string
	value int64
}

// agree is an exchange that fails on every member unless all arguments match.
func (t *Team) agree(call string, refusal error, arguments ...argument) error {
	values := make([]uint64, len(arguments))
	for i, a := range arguments {
		values[i] = uint64(a.value)
	}
	all, err := t.exchange(call, refusal, values...)
	if err != nil {
		return err
	}
	for i, a := range arguments {
		if odd := slices.IndexFunc(all, func(o offer) bool { return o.values[i] != all[0].values[i] }); odd >= 0 {
			return fmt.Errorf("%s: %w: the %s is %d on PE %d, but %d on PE %d",
				call, ErrArgument, a.name, int64(all[0].values[i]), t.WorldRank(0), int64(all[odd].values[i]), t.WorldRank(odd))
		}
	}
	return nil
}
