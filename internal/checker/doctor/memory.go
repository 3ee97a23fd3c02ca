package doctor

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

func (e *exam) heap() {
	heap, room, of := uint64(e.cfg.HeapSize), e.Device.Memory, "the "+e.Device.Name
	onCPU := e.ours && e.Device.Platform == "cpu"
	if onCPU || !e.ours && len(e.GPUs) == 0 { // perhaps a login node
		room, of = e.Memory, "this host"
	} else if !e.ours {
		largest := slices.MaxFunc(e.GPUs, func(a, b topology.GPU) int { return cmp.Compare(a.Memory, b.Memory) })
		room, of = largest.Memory, title(largest)
	}
	full := only(e.GPUs, func(g topology.GPU) bool {
		isGraphics := g.Memory < heap && !g.IsPartition() // beside a larger GPU
		return g.Memory > 0 && !isGraphics && g.Memory-g.Used < heap
	})
	switch {
	case room == 0:
	case heap > room && (e.ours || e.settings[heapSize].Set): // a laptop's graphics may have less than the default
		e.add(e.ours || len(e.GPUs) > 0, heapSize, "%s is %v, more than the %s of %s", heapSize, e.cfg.HeapSize, layout.Size(room), of)
	case heap <= room && !onCPU && len(full) > 0: // the job may not use that GPU, and what holds its memory may end first
		e.warn(heapSize, "%s is %v, but only %s of memory is free on %s at %s",
			heapSize, e.cfg.HeapSize, layout.Size(full[0].Memory-full[0].Used), title(full[0]), full[0].Address)
	}
}

func title(gpu topology.GPU) string {
	if gpu.IsPartition() {
		return "a partition of the " + gpu.Name + " in mode " + gpu.ComputePartition
	}
	return "the " + gpu.Name
}

// lockedMemory holds what gda locks at the start, and for each PE, against the limit. The C++ library makes all
// of its queue pairs at the start, so for it a PE's share of the host's memory counts too.
func (e *exam) lockedMemory(nics []topology.NIC) {
	const (
		manyPEs         = 512 // the real size of the job is not known here
		contexts, pairs = "ROCSHMEM_MAX_NUM_CONTEXTS", "ROCSHMEM_GDA_NUM_QPS_PER_PE_"
		raise           = "raise it with 'ulimit -l unlimited'"
	)
	perPeer, each := cxxPairs(e.cfg, e.Release, nics)
	least, start := uint64(e.cfg.HeapSize), uint64(e.cfg.HeapSize)
	if e.ours {
		locked := pinned.Estimate(e.cfg)
		perPeer, each = 1+uint64(e.cfg.MaxNumContexts)+uint64(e.cfg.MaxNumHostContexts), locked.Pair
		least, start = locked.Start+locked.Context+locked.Pair, locked.Start+perPeer*locked.Context
	}
	room, of := e.LockLimit-min(start, e.LockLimit), "the locked-memory limit of "+layout.Size(e.LockLimit)
	cure := raise + ", or lower "
	if share := e.Memory / uint64(max(len(e.GPUs), 1)); !e.ours && share > 0 && share < room {
		room, of, cure = share, "a PE's "+layout.Size(share)+" of this host's memory", "lower "
	}
	switch {
	case e.LockLimit < least: // the GPU's driver may pin the heap of the C++ library instead
		e.add(e.ours && e.wantsGDA, heapSize, "the gda backend locks at least %s, with the heap of %v (%s), but the "+
			"locked-memory limit is %s; %s", layout.Size(least), e.cfg.HeapSize, heapSize, layout.Size(e.LockLimit), raise)
	case perPeer*each > 0 && room/each/perPeer < manyPEs && e.known(heapSize, "ROCSHMEM_GDA_SQ_SIZE", pairs+"DEFAULT_CTX", pairs+"USR_CTX"):
		e.warn(contexts, "the gda backend makes up to %d queue pairs to each PE, and each pins %s, so %s runs out in a job of "+
			"over %d PEs; %s", perPeer, layout.Size(each), of, room/each/perPeer, cure+contexts)
	}
}

// cxxPairs returns how many queue pairs the C++ library makes to each PE, and what each of them pins,
// which is 0 if that is not known for any of the NICs.
func cxxPairs(cfg config.Config, r release.Release, nics []topology.NIC) (perPeer, bytesEach uint64) {
	for _, nic := range nics {
		perPeer = release.PairsPerPeer(uint64(cfg.GDA.QPPerPEDefaultCtx), uint64(cfg.GDA.QPPerPEUserCtx), uint64(cfg.MaxNumContexts))
		bytesEach = max(bytesEach, r.PinnedByPair(nic.Provider, cfg.GDA.SQSize))
	}
	return perPeer, bytesEach
}
