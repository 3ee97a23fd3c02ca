package shmem

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/backends"
	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/region"
	"github.com/rocshmem-go/rocshmem/internal/watch"
)

// Barrier is that of the world.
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
	if err := pe.main.quiet(); err != nil {
		return err
	}
	t.round++
	if err := t.tell(flags, t.round); err != nil {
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
	return nil
}

// tell writes a value to this member's word of a row on every member.
func (t *Team) tell(row backends.Address, value uint64) error {
	for i := range t.size {
		member := (t.rank + 1 + i) % t.size // so that not all start with the same
		if err := t.pe.main.putWord(t.start+member*t.stride, row+backends.Address(8*t.rank), value); err != nil {
			return err
		}
	}
	return nil
}

func (t *Team) word(row backends.Address, member int) uint64 {
	return region.Word64(t.pe.control.Host, uint64(row-backends.Control)+uint64(8*member)).Load()
}

func (t *Team) stalled(call string, cause error) error {
	var missing []int
	for member := range t.size {
		if t.word(t.pe.layout.control(t.slot, 0), member) < t.round {
			missing = append(missing, t.PE(member))
		}
	}
	if len(missing) == 0 { // the last came just now
		return nil
	}
	return t.pe.watch.Ended(cause, "%v", &bootstrap.TimeoutError{What: call, Missing: missing, Size: t.size})
}

// exchange is a barrier that returns every member's value. It takes turns between
// two rows, since a quick member may start the next while a slow one still reads.
func (t *Team) exchange(call string, value uint64) ([]uint64, error) {
	if err := t.ready(call); err != nil {
		return nil, err
	}
	row := t.pe.layout.control(t.slot, 1+int(t.round%2))
	if err := t.tell(row, value); err != nil {
		return nil, err
	}
	if err := t.barrier(call); err != nil {
		return nil, err
	}
	all := make([]uint64, t.size)
	for member := range all {
		all[member] = t.word(row, member)
	}
	return all, nil
}

// agree is a barrier that fails on every member unless all give the same value.
func (t *Team) agree(call, what string, value uint64) error {
	all, err := t.exchange(call, value)
	if err != nil {
		return err
	}
	if odd := slices.IndexFunc(all, func(v uint64) bool { return v != all[0] }); odd >= 0 {
		return fmt.Errorf("%s: %w: the %s is %d on PE %d, but %d on PE %d", call, ErrArgument, what, int64(all[0]), t.PE(0), int64(all[odd]), t.PE(odd))
	}
	return nil
}
