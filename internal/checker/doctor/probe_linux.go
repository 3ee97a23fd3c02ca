//go:build !static

package doctor

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/backends/gda"
	"github.com/rocshmem-go/rocshmem/backends/ipc"
	"github.com/rocshmem-go/rocshmem/backends/ro"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/amdsmi"
	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

const sysfs = "/sys"

// Probe looks at this machine with the runtime's own code. It opens no connection.
func Probe(cfg config.Config) (h Host, err error) {
	h.Backends = map[config.Backend]error{
		config.BackendIPC: ipc.Check(cfg), config.BackendGDA: gda.Check(cfg), config.BackendRO: ro.Check(cfg),
	}
	// These come before openDevice, which sets them.
	if size, set := os.LookupEnv("GPU_FORCE_BLIT_COPY_SIZE"); set && size != "0" {
		h.SlowCopies = append(h.SlowCopies, "GPU_FORCE_BLIT_COPY_SIZE="+size)
	}
	if os.Getenv("HSA_ENABLE_SDMA") == "0" {
		h.SlowCopies = append(h.SlowCopies, "HSA_ENABLE_SDMA=0")
	}
	h.findGPUs()
	h.openDevice(cfg)

	var info unix.Sysinfo_t
	var names unix.Utsname
	_, _ = unix.Sysinfo(&info), unix.Uname(&names) // they fail only for a bad address
	h.Memory, h.LockLimit = info.Totalram*uint64(info.Unit), lockLimit()
	h.NoDMABuf = WhyNoDMABuf("/boot/config-" + unix.ByteSliceToString(names.Release[:]))

	h.Missing = map[string]bool{}
	for _, need := range release.None.Needs() {
		_, err := dl.Open(need.Files, nil) // it stays loaded, since libibverbs keeps pointers into its providers
		h.Missing[need.Files[0]] = err != nil
	}
	if h.NICs, err = topology.NICs(sysfs); err != nil {
		return h, err
	}
	for i := range h.NICs {
		h.NICs[i].Examine()
	}
	h.Addresses, err = netif.List()
	return h, err
}

// findGPUs takes AMD's GPUs from the compute driver, which has their order and their
// partitions, else from AMD SMI, else from the PCI bus. AMD SMI has the best names.
func (h *Host) findGPUs() {
	onBus := topology.GPUs(sysfs)
	var managed []topology.GPU
	if topology.HasAMDDriver(sysfs) {
		managed, _ = amdsmi.GPUs() // most hosts do not have it
	}
	amd := topology.ComputeGPUs(sysfs)
	switch {
	case len(amd) > 0:
		amd, h.Filters = topology.Visible(amd, os.LookupEnv)
	case len(managed) > 0:
		amd = slices.Clone(managed)
	default:
		h.GPUs = onBus
		return
	}
	for i, gpu := range amd {
		if j := indexOf(managed, gpu); j >= 0 {
			amd[i].Name = managed[j].Name
		}
		for _, other := range slices.Concat(managed, onBus) {
			amd[i].Complete(other)
		}
	}
	h.GPUs = slices.Concat(amd, slices.DeleteFunc(onBus, func(g topology.GPU) bool { return g.Vendor == "amd" }))
}

// indexOf finds a GPU, or another partition of it.
func indexOf(all []topology.GPU, gpu topology.GPU) int {
	whole := topology.WholeDevice(gpu.Address)
	return slices.IndexFunc(all, func(g topology.GPU) bool { return topology.WholeDevice(g.Address) == whole })
}

// openDevice opens the first PE's device. Its driver also knows what sysfs may
// not: an NVIDIA GPU's name and memory, or a GPU that a sandbox hides.
func (h *Host) openDevice(cfg config.Config) {
	device, err := hip.Open(hip.Options{Platform: string(cfg.HIP.Platform)})
	if err != nil {
		h.Device.Err = plain(err)
		return
	}
	defer device.Close()
	h.Device = Device{Platform: device.Platform(), Name: device.Name(), Memory: device.MemorySize()}
	if device.Platform() == "cpu" {
		return
	}
	h.Device.Unfit = plain(try(device, cfg))
	opened := topology.GPU{Vendor: device.Platform(), Name: device.Name(), Address: device.ID(), Memory: device.MemorySize()}
	i := indexOf(h.GPUs, opened)
	if i < 0 {
		h.GPUs = append(h.GPUs, opened)
		return
	}
	model := h.GPUs[i].Name
	for i, gpu := range h.GPUs {
		if gpu.Name == model && gpu.Memory == 0 {
			h.GPUs[i].Name, h.GPUs[i].Memory = opened.Name, opened.Memory
		}
	}
}

// try does what the start of a PE does with a GPU.
func try(device *hip.Device, cfg config.Config) error {
	kind := string(cfg.HeapAllocator)
	if strings.HasPrefix(kind, "vmm_") { // the runtime takes the default for these
		kind = ""
	}
	if _, err := device.AllocKind(8, kind); err != nil {
		return err
	}
	_, err := device.Compile(hip.Source{Code: `extern "C" __global__ void nothing() {}`})
	return err
}

// plain drops the rank and the line of Go from an error, which would mean nothing here.
func plain(err error) error {
	if e, ok := errors.AsType[*hip.Error](err); ok {
		return fmt.Errorf("%s: %s", e.Name, e.Detail)
	}
	return err
}

func lockLimit() uint64 {
	var capabilities [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &capabilities[0])
	exempt := err == nil && capabilities[0].Effective&(1<<unix.CAP_IPC_LOCK) != 0
	// A capability lifts the limit only in the first user namespace, which has a fixed number, and
	// so not in a rootless container.
	if name, err := os.Readlink("/proc/self/ns/user"); err == nil && name != "user:[4026531837]" {
		exempt = false
	}
	var limit unix.Rlimit
	if exempt || unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}
