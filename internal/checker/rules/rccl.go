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

// rcclHeap finds a heap that cannot hold the two buffers that RCCL takes from it.
// RCCL sizes them by the heap, and between 1 and 2 GiB makes each as large as that.
func (c *judge) rcclHeap(n neighbours) []finding.Finding {
	const small, gib = 256 << 20, 1 << 30
	heap := n.byName[MustDeclare("ROCSHMEM_HEAP_SIZE")]
	on := slices.ContainsFunc(n.byName[release.RCCLSwitch].Known(), func(v job.Value) bool {
		number, err := strconv.ParseInt(strings.TrimSpace(v.Text), 0, 64)
		return err == nil && number != 0
	})
	if !on || heap.Name == "" || c.Target == Go {
		return nil
	}
	var found []finding.Finding
	for _, value := range heap.Known() {
		var size, each, enough envvar.Size
		switch err := size.UnmarshalText([]byte(strings.TrimSpace(value.Text))); {
		case err != nil || size < 1<<20: // other rules tell of these
			continue
		case size < 2*small:
			each, enough = small, gib
		case size > gib && size <= 2*gib:
			each, enough = size, 3*gib
		default:
			continue
		}
		advice := finding.Advice{Action: finding.Set, Name: heap.Name, Value: strconv.FormatUint(uint64(enough), 10)}
		found = append(found, subject{Var: job.Var{Name: heap.Name, Value: value}}.finding(finding.Warning, finding.Suspicious, advice,
			"%s=%q is a heap of %v, from which RCCL takes two buffers of %v each when %s is on. They fit in a heap of 512 MiB to 1 GiB, or of more than 2 GiB",
			heap.Name, value.Text, size, each, release.RCCLSwitch)...)
	}
	return found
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
