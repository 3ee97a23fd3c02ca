package rocshmem

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

const heapSize = "ROCSHMEM_HEAP_SIZE"

func isOn(text string) bool {
	number, err := strconv.ParseInt(strings.TrimSpace(text), 0, 64)
	return err == nil && number != 0
}

func mayUseRCCL(f *fact.Facts) bool {
	turnsOn := func(v fact.Variable) bool {
		return v.Name == release.RCCLSwitch && slices.ContainsFunc(v.Value.Texts, func(t value.Text) bool { return isOn(t.String()) })
	}
	return slices.ContainsFunc(f.Assignments, func(a fact.Assignment) bool { return turnsOn(a.Variable) }) ||
		slices.ContainsFunc(f.Launches, func(l fact.Launch) bool { return slices.ContainsFunc(l.Env, turnsOn) })
}

// rcclHeap finds a heap that cannot hold the two buffers that RCCL takes from it.
func (e *expert) rcclHeap(env rules.Environment) []finding.Finding {
	heap, _ := env.Get(heapSize)
	rccl, _ := env.Get(release.RCCLSwitch)
	if !slices.ContainsFunc(rccl.Known(), func(s rules.Subject) bool { return isOn(s.Text) }) {
		return nil
	}
	var found []finding.Finding
	for _, size := range heap.Known() {
		found = append(found, e.unfitForRCCL(size)...)
	}
	return found
}

// unfitForRCCL judges one size of the heap. RCCL sizes its buffers by the heap, and
// between 1 and 2 GiB makes each as large as that.
func (e *expert) unfitForRCCL(s rules.Subject) []finding.Finding {
	const small, gib = 256 << 20, 1 << 30
	if !e.rccl || s.Name != heapSize || e.Target == Go {
		return nil
	}
	var size, each, enough envvar.Size
	text := strings.TrimSpace(s.Text)
	switch err := size.UnmarshalText([]byte(text)); {
	case err != nil || size < 1<<20: // other rules tell of these
		return nil
	case size < 2*small:
		each, enough = small, gib
	case size > gib && size <= 2*gib:
		each, enough = size, 3*gib
	default:
		return nil
	}
	when := "when " + release.RCCLSwitch + " is on"
	if each == size && text != strconv.FormatUint(uint64(size), 10) { // RCCL reads the variable for itself
		when += " and the size is written in decimal"
	}
	return one(s.AboutValue(suspicion("unfit for RCCL", set(s.Name, strconv.FormatUint(uint64(enough), 10))),
		"%s=%q is a heap of %v, from which RCCL takes two buffers of %v each %s. They fit in a heap of 512 MiB to 1 GiB, or of more than 2 GiB",
		s.Name, s.Text, size, each, when))
}
