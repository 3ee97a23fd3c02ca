package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

func (e *exam) heap() {
	heap := uint64(e.cfg.HeapSize)
	switch room, of := e.room(); {
	case room == 0:
	case heap > room && (e.ours || e.settings[heapSize].Set): // a laptop's graphics may have less than the default
		e.add(e.ours || len(e.GPUs) > 0, heapSize, "%s is %v, more than the %s of %s",
			heapSize, e.cfg.HeapSize, layout.Size(room), of)
	case heap <= room && (!e.ours || e.Device.Platform != "cpu"):
		// This only warns: the job may not use that GPU, and what holds its memory may end first.
		if i := slices.IndexFunc(e.GPUs, func(g topology.GPU) bool {
			isGraphics := g.Memory < heap && !g.IsPartition() // beside a larger GPU
			return g.Memory > 0 && !isGraphics && g.Memory-g.Used < heap
		}); i >= 0 {
			gpu := e.GPUs[i]
			e.warn(heapSize, "%s is %v, but only %s of %s are free on %s at %s",
				heapSize, e.cfg.HeapSize, layout.Size(gpu.Memory-gpu.Used), layout.Size(gpu.Memory), title(gpu), gpu.Address)
		}
	}
}

// room returns the size of the memory that the heap would lie in, and its name.
func (e *exam) room() (uint64, string) {
	switch {
	case e.ours && e.Device.Platform == "cpu":
		return e.Device.Memory, "this host"
	case e.ours:
		return e.Device.Memory, "the " + e.Device.Name
	case len(e.GPUs) == 0: // perhaps a login node
		return e.Memory, "this host, which has no GPU"
	}
	largest := slices.MaxFunc(e.GPUs, func(a, b topology.GPU) int { return cmp.Compare(a.Memory, b.Memory) })
	return largest.Memory, title(largest)
}

func title(gpu topology.GPU) string {
	if gpu.IsPartition() {
		return "a partition of the " + gpu.Name + " in mode " + gpu.ComputePartition
	}
	return "the " + gpu.Name
}

// manyPEs is the size of job that limits are held against, since the real one is not known here.
const manyPEs = 512

const raiseLimit = "raise it with 'ulimit -l unlimited'"

// lockedMemory only warns the C++ library, whose heap the GPU's driver may pin instead.
func (e *exam) lockedMemory(nics []topology.NIC) {
	locked, limit := pinned.Estimate(e.cfg), layout.Size(e.LockLimit)
	least := locked.Start + locked.Context + locked.Pair // one context that talks to one PE
	tooMuch := fmt.Sprintf("the heap of %v (%s), but the locked-memory limit is %s; %s",
		e.cfg.HeapSize, heapSize, limit, raiseLimit)
	switch {
	case !e.ours && e.LockLimit < uint64(e.cfg.HeapSize):
		e.warn(heapSize, "the gda backend locks %s", tooMuch)
	case !e.ours:
		e.pinnedPairs(nics)
	case e.LockLimit < least:
		e.add(e.wantsGDA(), heapSize, "the gda backend locks at least %s, with %s", layout.Size(least), tooMuch)
	default:
		contexts := 1 + uint64(e.cfg.MaxNumContexts) + uint64(e.cfg.MaxNumHostContexts)
		share := (e.LockLimit - locked.Start) / contexts
		if pes := (share - min(share, locked.Context)) / locked.Pair; pes < manyPEs {
			e.warn(heapSize, "the gda backend locks %s, so the locked-memory limit of %s runs out once each of %d "+
				"contexts talks to over %d PEs; %s", describeLocked(locked), limit, contexts, pes, raiseLimit)
		}
	}
}

func describeLocked(m pinned.Memory) string {
	return fmt.Sprintf("%s at the start, %s for each context in use, and %s for each PE that a context talks to",
		layout.Size(m.Start), layout.Size(m.Context), layout.Size(m.Pair))
}

// cxxPairs returns how many queue pairs the C++ library makes to each PE, and what each of them pins,
// which is 0 if that is not known for any of the NICs.
func cxxPairs(cfg config.Config, r release.Release, nics []topology.NIC) (perPeer, bytesEach uint64) {
	gda := cfg.GDA
	for _, nic := range nics {
		bytesEach = max(bytesEach, r.PinnedByPair(nic.Provider, gda.SQSize))
	}
	perPeer = release.PairsPerPeer(uint64(gda.QPPerPEDefaultCtx), uint64(gda.QPPerPEUserCtx), uint64(cfg.MaxNumContexts))
	return perPeer, bytesEach
}

// pinnedPairs holds the C++ library's queue pairs, all of which it makes at the start, against
// what the heap leaves of the limit, and against a PE's share of the host's memory.
func (e *exam) pinnedPairs(nics []topology.NIC) {
	const contexts, pairs = "ROCSHMEM_MAX_NUM_CONTEXTS", "ROCSHMEM_GDA_NUM_QPS_PER_PE_"
	perPeer, each := cxxPairs(e.cfg, e.Release, nics)
	if each == 0 || perPeer == 0 || !e.known(heapSize, "ROCSHMEM_GDA_SQ_SIZE", pairs+"DEFAULT_CTX", pairs+"USR_CTX") {
		return
	}
	room := e.LockLimit - uint64(e.cfg.HeapSize)
	of, cure := "the locked-memory limit of "+layout.Size(e.LockLimit), raiseLimit+", or lower "+contexts
	if share := e.Memory / uint64(max(len(e.GPUs), 1)); share > 0 && share < room {
		room, of, cure = share, "a PE's "+layout.Size(share)+" of this host's memory", "lower "+contexts
	}
	if pes := room / each / perPeer; pes < manyPEs {
		e.warn(contexts, "the gda backend makes %d queue pairs to each PE, and each pins %s, so %s runs out in a job of "+
			"over %s; %s", perPeer, layout.Size(each), of, finding.Plural(int(pes), "PE"), cure)
	}
}
