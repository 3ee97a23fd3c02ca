//go:build linux

// Package kernel holds the header that kernels include, and the host's side of the
// structures in it.
package kernel

import (
	"embed"
	"io/fs"
	"maps"
	"sync"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
)

//go:embed include
var include embed.FS

var headers = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	files, _ := fs.ReadDir(include, "include") // embedded files cannot be missing
	for _, f := range files {
		text, _ := include.ReadFile("include/" + f.Name())
		all["rocshmem/"+f.Name()] = string(text)
	}
	all["rocshmem/kinds.hpp"] = synclog.Header()
	all["rocshmem/atomics.hpp"] = backend.AtomicsHeader()
	all["rocshmem/reports.hpp"] = reportsHeader()
	all["rocshmem/calls.hpp"] = enum("CALL_", calls) + enum("OP_", operators)
	// rocSHMEM's other headers. What they would declare is always there.
	for _, part := range []string{"common", "debug", "device", "mpi", "AMO", "COLL", "P2P_SYNC", "RMA", "RMA_X", "SIG_OP"} {
		all["rocshmem/rocshmem_"+part+".hpp"] = ""
	}
	all["rocshmem/rocshmem_config.h"] = ""
	return all
})

// Headers returns the text of each header, by the name under which it is included.
func Headers() map[string]string { return maps.Clone(headers()) }

// StateName is the global that holds a State.
const StateName = "rocshmem_state"

// State is rs::State of state.hpp, field for field.
type State struct {
	PE, Size, MaxTeams, MaxContexts int32
	OneGPU, _                       int32
	Timeout                         uint64  // in nanoseconds
	Site                            site.ID // of line 0 of the program
	Heap                            hip.Pointer
	HeapSize, Teams, TeamBytes      uint64
	Scratch, ScratchBytes           uint64
	Heaps, Record, Contexts, Status hip.Pointer
	FirstHeaps                      [8]hip.Pointer
	Queue                           Queue
	Log                             Log
	Desk                            backend.Desk
}

// Errand is rs::Errand of desk.hpp.
type Errand struct {
	Number                 uint64
	Word                   hip.Pointer
	Operand, Compare       uint64
	Op                     backend.Op
	Size                   uint32
	Old, Answered, Started uint64
}

// Log is rs::Log. It is zero while the synchronization log is off.
type Log struct {
	Events, Count    hip.Pointer
	Capacity, Source uint64
	ClockOffset      int64 // from the device's clock to Unix time
	Mask             uint64
}

// LogClosed is added to the log's count at the first failure. The word after the
// count then has what it was.
const LogClosed = 1 << 62

// Queue is rs::Queue. It is zero in a job that has no network.
type Queue struct {
	Slots                             hip.Pointer
	Depth                             uint64
	Tickets, Taken, Finished, Buffers hip.Pointer
	BufferCount                       uint64
}

// Bytes returns s as a kernel reads it.
func (s State) Bytes() []byte { return region.Bytes([]State{s}) }

// The words of State.Status, which is in host memory.
const (
	Aborted     = 0 // by the host: stop waiting
	Reported    = 4 // by a kernel: read the Record
	StatusBytes = 8
)
