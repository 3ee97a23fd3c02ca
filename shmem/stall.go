//go:build linux

package shmem

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
)

// whereabouts is a PE's answer to the census. A barrier's messages do not tell a
// member of a large team who is missing, so the PEs are asked when one stalls.
type whereabouts struct {
	Files         []string                 // that its lines are in
	Host, Kernels map[int]barrier.Progress // by the team's slot
}

// describe answers the census. Any goroutine may call it.
func (pe *PE) describe() []byte {
	w := whereabouts{Files: site.Files(), Host: map[int]barrier.Progress{}, Kernels: map[int]barrier.Progress{}}
	pe.mutex.Lock()
	slots := slices.Collect(maps.Keys(pe.teams))
	pe.mutex.Unlock()
	for _, slot := range slots {
		w.Host[slot], _ = pe.teamMemory(slot, false)
		w.Kernels[slot], _ = pe.teamMemory(slot, true)
	}
	data, _ := json.Marshal(w) // every field has a JSON form
	return data
}

// teamMemory returns the state of a team's barriers, those of kernels or of the
// host. It is zero if the memory is freed, or a fault has made it unreadable.
func (pe *PE) teamMemory(slot int, ofKernels bool) (barrier.Progress, []barrier.Inbox) {
	data := make([]byte, pe.layout.barrierBytes)
	pe.freeing.RLock()
	defer pe.freeing.RUnlock()
	switch {
	case pe.freed:
	case ofKernels:
		_ = pe.kernels.side.Read(data, pe.memory.Device+hip.Pointer(pe.layout.kernelTeam(slot)))
	default:
		copy(data, pe.control.Host[pe.layout.hostTeam(slot):])
	}
	return region.Values[barrier.Progress](data)[0], region.Values[barrier.Inbox](data[barrier.Line:])
}

// census returns the whereabouts of each PE that answers. The job must fail after it.
func (pe *PE) census() map[int]*whereabouts {
	all := map[int]*whereabouts{}
	for _, part := range pe.group.Relay().Census() {
		w := new(whereabouts)
		if json.Unmarshal(part.Data, w) != nil {
			continue
		}
		for _, name := range w.Files {
			site.File(name)
		}
		for _, rank := range part.Ranks() {
			all[rank] = w
		}
	}
	return all
}

func (pe *PE) stall(team barrier.Team, ofKernels bool) barrier.Stall {
	s := barrier.Stall{Team: team, Others: map[int]barrier.Progress{}}
	for rank, w := range pe.census() {
		s.Others[rank] = w.Host[team.Slot]
		if ofKernels {
			s.Others[rank] = w.Kernels[team.Slot]
		}
	}
	s.Member, _ = team.Member(pe.rank)
	s.Progress, s.Inboxes = pe.teamMemory(team.Slot, ofKernels)
	return s
}

// stalled fails the job with the error of a barrier that was given up.
func (t *Team) stalled(call string, cause error) error {
	s := t.pe.stall(t.shape, false)
	err := t.pe.watch.Fail(fmt.Errorf("%s: %v (%w), called at %v", call, s, cause, t.site))
	return t.pe.quoted(s.WithDifference(err))
}

// element names what lies at an offset of the heap.
func (pe *PE) element(offset uint64) string {
	pe.mutex.Lock()
	defer pe.mutex.Unlock()
	for _, b := range pe.blocks {
		if within := offset - uint64(b.at); within < b.bytes {
			return fmt.Sprintf("element %d of %v", within/b.elementBytes, b)
		}
	}
	if offset < pe.layout.buffers {
		return fmt.Sprintf("the value at heap offset %d, which is in no buffer,", offset)
	}
	return "a value outside the heap"
}
