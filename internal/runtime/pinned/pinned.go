// Package pinned says how much memory the GDA backend locks.
package pinned

import "github.com/rocshmem-go/rocshmem/config"

// The sizes that the backend gives to the parts of a context.
const (
	// BounceBytes stands in for memory that the NIC cannot reach.
	BounceBytes = 512 << 10
	// CompletionsPerDepth times ROCSHMEM_GDA_SQ_SIZE requests may be in flight to all PEs.
	CompletionsPerDepth = 4
)

// What mlx5 takes for an entry of a queue, and at least for a queue. Other
// providers take no more.
const (
	sendEntryBytes       = 512
	completionEntryBytes = 64
	pageBytes            = 4 << 10
)

// runtimeBytes covers the memory of barriers and collectives at the default limits.
const runtimeBytes = 10 << 20

// Memory is what one PE locks, in bytes.
type Memory struct {
	Start   uint64 // whatever the job does
	Context uint64 // for each context that uses the network
	Pair    uint64 // for each PE that each context talks to
}

// Estimate returns what a PE locks under the settings.
func Estimate(cfg config.Config) Memory {
	depth, registrations := uint64(cfg.GDA.SQSize), uint64(1)
	if cfg.GDA.PCIeRelaxedOrdering {
		registrations = 2 // each counts against the limit
	}
	return Memory{
		Start:   registrations * (min(uint64(cfg.HeapSize), 1<<60) + runtimeBytes),
		Context: BounceBytes + CompletionsPerDepth*depth*completionEntryBytes,
		Pair:    depth*sendEntryBytes + pageBytes, // and the end that answers the other PE's pair
	}
}
