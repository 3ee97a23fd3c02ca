//go:build linux

package hip

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// From hip_runtime_api.h.
const (
	hipAttributeMultiprocessors = 63
	hipAttributeWarpSize        = 87
	hipAttributeWallClockRate   = 10017
	// hipDeviceProp_tR0000 is the layout of ROCm 5, which later releases keep.
	hipPropertiesSize     = 792
	hipPropertiesArchName = 396
)

var amdDriver = sync.OnceValues(func() (*gpuapi.Driver, error) {
	// Without the kernel's driver, the library is slow to load only to find nothing.
	if _, err := os.Stat("/dev/kfd"); err != nil {
		return nil, failure(noDevice, "no AMD GPU: %v", err)
	}
	// Streams that share a hardware queue wait for each other's kernels.
	return startDriver(gpuapi.AMD, map[string]string{"GPU_MAX_HW_QUEUES": "16"})
})

func openAMD(ordinal int) (platform, error) {
	api, err := amdDriver()
	if err != nil {
		return nil, err
	}
	g, err := findGPU(api, ordinal)
	if err != nil {
		return nil, err
	}
	var target rtc.AMDTarget
	var properties [hipPropertiesSize]byte
	if err := errors.Join(
		g.attribute(&g.info.waveSize, hipAttributeWarpSize),
		g.attribute(&g.info.multiprocessors, hipAttributeMultiprocessors),
		g.attribute(&target.ClockKHz, hipAttributeWallClockRate),
		g.query(api.Properties, uintptr(unsafe.Pointer(&properties)), g.device),
	); err != nil {
		return nil, err
	}
	target.Arch, target.WaveSize = unix.ByteSliceToString(properties[hipPropertiesArchName:]), g.info.waveSize
	target.ClockKHz = cmp.Or(target.ClockKHz, 100_000) // the usual rate, where none is reported
	g.compiler = func() (*rtc.Compiler, error) { return rtc.AMD(target, nil) }
	g.context = g.device
	return g.start()
}
