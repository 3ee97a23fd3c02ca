//go:build linux

// Package amdsmi lists GPUs through AMD's libamd_smi.so, which it loads at run
// time. It follows amdsmi.h of ROCm 6 to 10. The real library has been loaded, and has refused
// to start on a host with no GPU; all else has run only against a stand-in.
package amdsmi

import (
	"cmp"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
)

const (
	initAMDGPUs = 1 << 1 // AMDSMI_INIT_AMD_GPUS
	memoryVRAM  = 0      // AMDSMI_MEM_TYPE_VRAM
)

// asicInfo has room for any release's amdsmi_asic_info_t. Its size varies, but
// it always starts with the market name.
type asicInfo [4096]byte

// GPUs returns the GPUs that AMD SMI knows. Without the amdgpu driver, the library writes to standard error.
func GPUs() ([]topology.GPU, error) {
	// Images without the development files have only the numbered names, and Debian 13's number is 0.
	names := []string{"libamd_smi.so", "libamd_smi.so.27", "libamd_smi.so.26", "libamd_smi.so.25", "libamd_smi.so.24", "libamd_smi.so.0"}
	lib, err := dl.Open(names, gpuapi.AMD.Folders())
	if err != nil {
		return nil, err
	}
	return library{lib}.gpus()
}

type library struct{ dl.Library }

//go:uintptrescapes
func (l library) call(name string, args ...uintptr) error {
	function := l.Symbol(name)
	if function == 0 {
		return fmt.Errorf("AMD SMI lacks %s", name)
	}
	if status := uint32(dl.CallPlain(function, args...)); status != 0 {
		return fmt.Errorf("%s: status %d", name, status)
	}
	return nil
}

func (l library) gpus() ([]topology.GPU, error) {
	if err := l.call("amdsmi_init", initAMDGPUs); err != nil {
		return nil, err
	}
	defer func() { _ = l.call("amdsmi_shut_down") }() // what was read is good all the same

	sockets, err := handles(func(count *uint32, into *uintptr) error {
		return l.call("amdsmi_get_socket_handles", uintptr(unsafe.Pointer(count)), uintptr(unsafe.Pointer(into)))
	})
	if err != nil {
		return nil, err
	}
	var gpus []topology.GPU
	for _, socket := range sockets {
		processors, err := handles(func(count *uint32, into *uintptr) error {
			return l.call("amdsmi_get_processor_handles", socket, uintptr(unsafe.Pointer(count)), uintptr(unsafe.Pointer(into)))
		})
		if err != nil {
			return nil, err
		}
		for _, processor := range processors {
			gpu, err := l.describe(processor)
			if err != nil {
				return nil, err
			}
			gpus = append(gpus, gpu)
		}
	}
	return gpus, nil
}

// handles calls a function once for the length of its list, and again to fill it.
func handles(get func(count *uint32, into *uintptr) error) ([]uintptr, error) {
	var count uint32
	if err := get(&count, nil); err != nil || count == 0 {
		return nil, err
	}
	list := make([]uintptr, count)
	err := get(&count, &list[0])
	return list[:min(int(count), len(list))], err
}

func (l library) describe(processor uintptr) (topology.GPU, error) {
	gpu := topology.GPU{Vendor: "amd", Name: "AMD GPU"}
	var bdf uint64 // from the lowest bit: 3 of function, 5 of device, 8 of bus, 48 of domain
	if err := l.call("amdsmi_get_gpu_device_bdf", processor, uintptr(unsafe.Pointer(&bdf))); err != nil {
		return gpu, err
	}
	gpu.Address = fmt.Sprintf("%04x:%02x:%02x.%x", bdf>>16, bdf>>8&0xff, bdf>>3&0x1f, bdf&7)

	// A virtual function may refuse the rest.
	var info asicInfo
	if l.call("amdsmi_get_gpu_asic_info", processor, uintptr(unsafe.Pointer(&info))) == nil {
		gpu.Name = cmp.Or(unix.ByteSliceToString(info[:]), gpu.Name)
	}
	var total uint64
	if l.call("amdsmi_get_gpu_memory_total", processor, memoryVRAM, uintptr(unsafe.Pointer(&total))) == nil {
		gpu.Memory = total
	}
	var used uint64
	if l.call("amdsmi_get_gpu_memory_usage", processor, memoryVRAM, uintptr(unsafe.Pointer(&used))) == nil {
		gpu.Used = min(used, gpu.Memory)
	}
	gpu.ComputePartition = l.word("amdsmi_get_gpu_compute_partition", processor)
	gpu.MemoryPartition = l.word("amdsmi_get_gpu_memory_partition", processor)
	return gpu, nil
}

// word returns the text that a function writes into a buffer, or "" if it fails.
func (l library) word(function string, processor uintptr) string {
	var text [256]byte
	if l.call(function, processor, uintptr(unsafe.Pointer(&text)), uintptr(len(text))) != nil {
		return ""
	}
	return unix.ByteSliceToString(text[:])
}
