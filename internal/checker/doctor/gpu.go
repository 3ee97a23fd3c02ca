package doctor

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

const hipPlatform = "ROCSHMEM_HIP_PLATFORM"

// device only warns the C++ library of a driver that fails, since it may be linked
// to another ROCm than the one that was tried.
func (e *exam) device() {
	switch d := e.Device; {
	case d.Err != nil && e.cfg.HIP.Platform == "":
		e.add(errorIf(e.ours), hipPlatform, "this host has a GPU that does not work: %v", d.Err)
	case d.Err != nil && e.ours:
		e.add(finding.Error, hipPlatform, "%s=%s cannot run here: %v", hipPlatform, e.cfg.HIP.Platform, d.Err)
	case d.Unfit != nil && e.ours:
		e.add(finding.Error, hipPlatform, "kernels cannot run on the %s: %v", d.Name, d.Unfit)
	}
}

// visibility only warns this module's runtime when all is hidden, since it can use the CPU.
func (e *exam) visibility() {
	for _, f := range e.Filters {
		switch {
		case f.Of == 0: // an earlier filter has been blamed
		case f.Kept == 0:
			e.add(errorIf(!e.ours), f.Variable, "%s=%q hides all %d of the AMD GPUs that it chooses among", f.Variable, f.Value, f.Of)
		case f.Ignored != "":
			e.add(finding.Warning, f.Variable, "%s=%q leaves %d of %d GPUs: ROCm stops reading at %q", f.Variable, f.Value, f.Kept, f.Of, f.Ignored)
		}
	}
}

// driverVariables are those by which AMD's driver can be made to copy with kernels.
var driverVariables = []struct {
	name    string
	harmful func(value string) bool
}{
	{"GPU_FORCE_BLIT_COPY_SIZE", func(value string) bool { return value != "0" }},
	{"HSA_ENABLE_SDMA", func(value string) bool { return value == "0" }},
}

func (e *exam) driverVariables() {
	for _, v := range driverVariables {
		if value, set := e.Driver[v.name]; set && v.harmful(value) && e.ours && e.Device.Platform == "amd" {
			e.add(finding.Warning, v.name, "%s=%s makes copies run as kernels, so a grid that fills the GPU and waits for the host would hang", v.name, value)
		}
	}
}
