package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

func (e *exam) gpus() {
	const platform = "ROCSHMEM_HIP_PLATFORM"
	switch d := e.Device; {
	case d.Err != nil && e.cfg.HIP.Platform == "": // the C++ library may be linked to another ROCm than was tried
		e.add(e.ours, platform, "this host has a GPU that does not work: %v", d.Err)
	case !e.ours:
	case d.Err != nil:
		e.add(true, platform, "%s=%s cannot run here: %v", platform, e.cfg.HIP.Platform, d.Err)
	case d.Unfit != nil:
		e.add(true, platform, "kernels cannot run on the %s: %v", d.Name, d.Unfit)
	case d.Platform == "amd":
		for _, pair := range e.SlowCopies {
			name, _, _ := strings.Cut(pair, "=")
			e.warn(name, "%s makes copies run as kernels, so a grid that fills the GPU and waits for the host would hang", pair)
		}
	}
	for _, f := range e.Filters {
		switch {
		case f.Of == 0: // an earlier filter has been blamed
		case f.Kept == 0: // this module's runtime can use the CPU
			e.add(!e.ours, f.Variable, "%s=%q hides all %d of the AMD GPUs that it chooses among", f.Variable, f.Value, f.Of)
		case f.Ignored != "":
			e.warn(f.Variable, "%s=%q leaves %d of %d GPUs: ROCm stops reading at %q",
				f.Variable, f.Value, f.Kept, f.Of, f.Ignored)
		}
	}
}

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
	case e.ours && len(e.GPUs) > 0 && e.GPUs[0].IsPartition():
		return e.Device.Memory, title(e.GPUs[0])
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
