// Package synclog is the synchronization log: its kinds of event, and its files.
package synclog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
)

// Kind is what happened. It indexes kinds, and 0 is an event that is not yet written.
type Kind uint16

// The kinds.
const (
	SyncThreads Kind = 1 + iota
	SyncWave
	Barrier
	BarrierExit
	Wait
	WaitEnd
	Signal
	Fence
	Quiet
	Put
	Get
	Atomic
	Launch // of the host only; its first operand indexes Log.Sources
)

// kinds is the one table behind the kernels' constants and both formats. A kind
// with "-" in its name ends the one before it, and is chosen with it.
var kinds = [...]struct {
	name     string
	operands []string
}{
	SyncThreads: {"syncthreads", nil},
	SyncWave:    {"syncwarp", nil},
	Barrier:     {"barrier", []string{"team", "members"}},
	BarrierExit: {"barrier-exit", []string{"team", "members"}},
	Wait:        {"wait", []string{"offset", "cmp", "value"}},
	WaitEnd:     {"wait-end", []string{"offset", "cmp", "value"}},
	Signal:      {"signal", []string{"target", "offset", "value"}},
	Fence:       {"fence", nil},
	Quiet:       {"quiet", nil},
	Put:         {"put", []string{"target", "offset", "bytes"}},
	Get:         {"get", []string{"target", "offset", "bytes"}},
	Atomic:      {"atomic", []string{"target", "offset", "value"}},
	Launch:      {"launch", []string{"kernel", "blocks", "threads"}},
}

func (k Kind) String() string { return kinds[k].name }

func (k Kind) ends() bool   { return strings.Contains(k.String(), "-") }
func (k Kind) begins() bool { return int(k)+1 < len(kinds) && (k + 1).ends() }

// Mask has the bit 1<<k for each kind that is recorded.
type Mask uint32

// Select reads ROCSHMEM_SYNCLOG_EVENTS.
func Select(list config.NameList) (Mask, error) {
	var mask Mask
	var names []string
	for k := Kind(1); int(k) < len(kinds); k++ {
		name, _, _ := strings.Cut(k.String(), "-")
		names = append(names, name)
		if list.Match(name) {
			mask |= 1 << k
		}
	}
	for _, name := range list.Names() {
		if !slices.Contains(names, name) {
			return 0, fmt.Errorf("names no kind with %q; the kinds are %s", name, strings.Join(slices.Compact(names), ", "))
		}
	}
	return mask, nil
}

// Header declares the kinds for kernels, as LOG_BARRIER_EXIT and so on.
func Header() string {
	var b strings.Builder
	b.WriteString("enum {\n")
	for k := Kind(1); int(k) < len(kinds); k++ {
		fmt.Fprintf(&b, "LOG_%s = %d,\n", strings.ToUpper(strings.ReplaceAll(k.String(), "-", "_")), k)
	}
	return b.String() + "};\n"
}
