package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

const heapSize = "ROCSHMEM_HEAP_SIZE"

func turnsOnRCCL(v job.Var) bool {
	return v.Name == release.RCCLSwitch && slices.ContainsFunc(v.Known(), func(value job.Value) bool {
		number, err := strconv.ParseInt(strings.TrimSpace(value.Text), 0, 64)
		return err == nil && number != 0
	})
}

func mayUseRCCL(j job.Job) bool {
	return slices.ContainsFunc(j.Aside, turnsOnRCCL) ||
		slices.ContainsFunc(j.Launches, func(launch job.Launch) bool { return slices.ContainsFunc(launch.Vars, turnsOnRCCL) })
}

// rcclHeap finds a heap that cannot hold the two buffers that RCCL takes from it.
func (c *judge) rcclHeap(n neighbours) []finding.Finding {
	heap := n.byName[MustDeclare(heapSize)]
	if heap.Name == "" || !turnsOnRCCL(n.byName[release.RCCLSwitch]) {
		return nil
	}
	var found []finding.Finding
	for _, value := range heap.Known() {
		found = append(found, c.unfitForRCCL(subject{Var: job.Var{Name: heap.Name, Value: value}})...)
	}
	return found
}

// unfitForRCCL judges one size of the heap. RCCL sizes its buffers by the heap, and
// between 1 and 2 GiB makes each as large as that.
func (c *judge) unfitForRCCL(s subject) []finding.Finding {
	const small, gib = 256 << 20, 1 << 30
	if !c.rccl || s.Name != heapSize || c.Target == Go {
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
	advice := finding.Advice{Action: finding.Set, Name: s.Name, Value: strconv.FormatUint(uint64(enough), 10)}
	return s.finding(finding.Warning, finding.Suspicious, advice,
		"%s=%q is a heap of %v, from which RCCL takes two buffers of %v each %s. They fit in a heap of 512 MiB to 1 GiB, or of more than 2 GiB",
		s.Name, s.Text, size, each, when)
}

// rcclHeapAside is rcclHeap for a file whose launches are not known, and which
// gives the switch one value.
func (c *judge) rcclHeapAside(vars []job.Var) []finding.Finding {
	var rccl job.Var
	for _, v := range vars {
		if v.Name == release.RCCLSwitch && rccl.Name != "" && v.Text != rccl.Text {
			return nil
		} else if v.Name == release.RCCLSwitch {
			rccl = v
		}
	}
	var found []finding.Finding
	for _, v := range vars {
		if rccl.Name != "" && !v.Doubtful {
			found = append(found, c.rcclHeap(neighbours{byName: map[string]job.Var{rccl.Name: rccl, v.Name: v}})...)
		}
	}
	return found
}
