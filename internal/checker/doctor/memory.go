package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/runtime/pinned"
)

// manyPEs is the size of job that limits are held against, since the real one is not known here.
const manyPEs = 512

const raiseLimit = "raise it with 'ulimit -l unlimited'"

func (e *exam) heap() {
	severity, room, of := finding.Error, e.Device.Memory, "the "+e.Device.Name
	switch {
	case e.ours && e.Device.Platform == "cpu":
		of = "this host"
	case e.ours:
		if len(e.GPUs) > 0 && e.GPUs[0].IsPartition() {
			of = title(e.GPUs[0])
		}
	case len(e.GPUs) == 0: // perhaps a login node
		severity, room, of = finding.Warning, e.Memory, "this host, which has no GPU"
	default:
		largest := slices.MaxFunc(e.GPUs, func(a, b topology.GPU) int { return cmp.Compare(a.Memory, b.Memory) })
		room, of = largest.Memory, title(largest)
	}
	switch {
	case room == 0:
	case uint64(e.cfg.HeapSize) <= room:
		e.freeMemory()
	case e.ours || e.setting(heapSize).Set: // a laptop's graphics may have less than the default
		e.add(severity, heapSize, "%s is %v, more than the %s of %s", heapSize, e.cfg.HeapSize, amount(room), of)
	}
}

func title(gpu topology.GPU) string {
	if gpu.IsPartition() {
		return "a partition of the " + gpu.Name + " in mode " + gpu.ComputePartition
	}
	return "the " + gpu.Name
}

func (e *exam) forTeams() (besideHeap, ofHeap uint64) {
	if e.ours || !e.known(maxTeams) {
		return 0, 0
	}
	return e.choice.Release.ForTeams(e.cfg.MaxNumTeams, e.choice.Switches)
}

// heapForTeams only warns, since a program without alltoall does not miss the arrays.
func (e *exam) heapForTeams() {
	if _, needed := e.forTeams(); needed > uint64(e.cfg.HeapSize) {
		e.add(finding.Warning, heapSize, "%s is %v, but this build of %s takes %s of it for its teams' alltoall, and does not notice that it gets none; raise it, or lower %s",
			heapSize, e.cfg.HeapSize, e.choice.Release.Title(), amount(needed), maxTeams)
	}
}

// freeMemory only warns: the job may not use that GPU, and what holds its memory may end first.
func (e *exam) freeMemory() {
	if e.ours && e.Device.Platform == "cpu" {
		return
	}
	beside, _ := e.forTeams()
	heap, subject := uint64(e.cfg.HeapSize), fmt.Sprintf("%s is %v", heapSize, e.cfg.HeapSize)
	if beside > 0 {
		subject += fmt.Sprintf(", and %s takes %s more for its teams", e.choice.Release.Title(), amount(beside))
	}
	short := slices.DeleteFunc(slices.Clone(e.GPUs), func(g topology.GPU) bool {
		isGraphics := g.Memory < heap && !g.IsPartition() // beside a larger GPU
		return g.Memory == 0 || isGraphics || heap+beside <= g.Memory-g.Used
	})
	if len(short) == 0 {
		return
	}
	gpu, others := short[0], ""
	if len(short) > 1 {
		others = ", and likewise for " + finding.Plural(len(short)-1, "more GPU")
	}
	e.add(finding.Warning, heapSize, "%s, but only %s of %s are free on %s at %s%s",
		subject, amount(gpu.Memory-gpu.Used), amount(gpu.Memory), title(gpu), gpu.Address, others)
}

// amount rounds a size of memory for people.
func amount(bytes uint64) string {
	if bytes < 1<<30 {
		return envvar.Size(bytes).String()
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(bytes)/(1<<30)), ".0") + " GiB"
}

// lockedMemory only warns the C++ library, whose heap the GPU's driver may pin instead.
func (e *exam) lockedMemory(nics []topology.NIC) {
	asked := e.cfg.Backend == config.BackendGDA
	if _, noNIC := e.Closest(e.cfg); noNIC != nil || !asked && e.cfg.Backend != config.BackendAuto {
		return
	}
	locked := pinned.Estimate(e.cfg)
	least := locked.Start + locked.Context + locked.Pair // one context that talks to one PE
	switch {
	case !e.ours && e.LockLimit < uint64(e.cfg.HeapSize):
		e.add(finding.Warning, heapSize, "the gda backend locks the heap of %v (%s), but the locked-memory limit is %s; %s",
			e.cfg.HeapSize, heapSize, amount(e.LockLimit), raiseLimit)
	case e.ours && e.LockLimit < least:
		e.add(errorIf(asked), heapSize, "the gda backend locks at least %s, with the heap of %v (%s), but the locked-memory limit is %s; %s",
			amount(least), e.cfg.HeapSize, heapSize, amount(e.LockLimit), raiseLimit)
	case e.ours:
		contexts := 1 + uint64(e.cfg.MaxNumContexts) + uint64(e.cfg.MaxNumHostContexts)
		share := (e.LockLimit - locked.Start) / contexts
		if pes := (share - min(share, locked.Context)) / locked.Pair; pes < manyPEs {
			e.add(finding.Warning, heapSize, "the gda backend locks %s, so the locked-memory limit of %s runs out once each of %d contexts talks to over %d PEs; %s",
				lockedText(e.cfg), amount(e.LockLimit), contexts, pes, raiseLimit)
		}
	default:
		e.pinnedPairs(nics)
	}
}

// lockedText says how much memory this module's GDA backend locks.
func lockedText(cfg config.Config) string {
	m := pinned.Estimate(cfg)
	return fmt.Sprintf("%s at the start, %s for each context in use, and %s for each PE that a context talks to",
		amount(m.Start), amount(m.Context), amount(m.Pair))
}

// cxxPairs returns how many queue pairs the C++ library makes to each PE, and what each of them pins,
// which is 0 if that is not known for any of the NICs.
func cxxPairs(cfg config.Config, r release.Release, nics []topology.NIC) (perPeer, bytesEach uint64) {
	for _, nic := range nics {
		bytesEach = max(bytesEach, r.PinnedByPair(nic.Provider, cfg.GDA.SQSize))
	}
	return release.PairsPerPeer(uint64(cfg.GDA.QPPerPEDefaultCtx), uint64(cfg.GDA.QPPerPEUserCtx), uint64(cfg.MaxNumContexts)), bytesEach
}

// pinnedPairs holds the C++ library's queue pairs, all of which it makes at the start, against
// what the heap leaves of the limit, and against a PE's share of the host's memory.
func (e *exam) pinnedPairs(nics []topology.NIC) {
	const contexts = "ROCSHMEM_MAX_NUM_CONTEXTS"
	perPeer, each := cxxPairs(e.cfg, e.choice.Release, nics)
	if each == 0 || !e.known(heapSize, "ROCSHMEM_GDA_SQ_SIZE", "ROCSHMEM_GDA_NUM_QPS_PER_PE_DEFAULT_CTX", "ROCSHMEM_GDA_NUM_QPS_PER_PE_USR_CTX") {
		return
	}
	room := e.LockLimit - uint64(e.cfg.HeapSize)
	of, cure := "the locked-memory limit of "+amount(e.LockLimit), raiseLimit+", or lower "
	if share := e.Memory / uint64(max(len(e.GPUs), 1)); share > 0 && share < room {
		room, of, cure = share, "a PE's "+amount(share)+" of this host's memory", "lower "
	}
	if pes := room / each / perPeer; pes < manyPEs {
		e.add(finding.Warning, contexts, "the gda backend makes %d queue pairs to each PE, and each pins %s, so %s runs out in a job of over %s; %s%s",
			perPeer, amount(each), of, finding.Plural(int(pes), "PE"), cure, contexts)
	}
}
