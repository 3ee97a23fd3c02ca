//go:build linux

package hip

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// From hip_runtime_api.h.
const (
	hipAttributeMultiprocessors  = 63
	hipAttributeWarpSize         = 87
	hipAttributeFineGrainSupport = 10016
	hipAttributeWallClockRate    = 10017
	// hipDeviceProp_tR0000 is the layout of ROCm 5, which later releases keep.
	hipPropertiesSize     = 792
	hipPropertiesArchName = 396
)

// hipAllocFlags has the flag of hipExtMallocWithFlags for each kind of memory.
var hipAllocFlags = map[string]uintptr{"coarsegrained": 0, "finegrained": 1, "uncached": 3}

// hardwareQueues counts the streams of each AMD GPU. Past GPU_MAX_HW_QUEUES they
// share hardware queues, and a kernel could then wait behind one that waits for it.
var hardwareQueues = struct {
	sync.Mutex
	limit int
	used  map[uintptr]int // by device
}{used: map[uintptr]int{}}

// leastHardwareQueues costs nothing until it is used: the driver makes a queue only
// when a stream needs one.
const leastHardwareQueues = 128

var amdDriver = sync.OnceValues(func() (*gpuapi.Driver, error) {
	// Job scripts often lower the limit for libraries whose kernels do not wait for each other.
	asked, _ := strconv.Atoi(os.Getenv("GPU_MAX_HW_QUEUES"))
	hardwareQueues.limit = max(asked, leastHardwareQueues)
	if err := os.Setenv("GPU_MAX_HW_QUEUES", strconv.Itoa(hardwareQueues.limit)); err != nil {
		return nil, err
	}
	// ROCm 6.3's destructor crashes on a thread that used the library but did not load it.
	defer dl.SkipDestructors()
	return startDriver(gpuapi.AMD, map[string]string{
		// Without this or xGMI, the driver hands out coarse-grained memory for fine-grained.
		"HSA_FORCE_FINE_GRAIN_PCIE": "1",
		// Copies up to this size run as kernels, for which a full GPU has no room.
		"GPU_FORCE_BLIT_COPY_SIZE": "0",
	})
})

// amdGPU is what only an AMD GPU has.
type amdGPU struct {
	model     string // such as gfx942
	fineGrain bool   // whether the driver has such memory for it
}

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
	var fineGrain int
	var properties [hipPropertiesSize]byte
	if err := errors.Join(
		g.attribute(&g.info.waveSize, hipAttributeWarpSize),
		g.attribute(&g.info.multiprocessors, hipAttributeMultiprocessors),
		g.attribute(&target.ClockKHz, hipAttributeWallClockRate),
		g.attribute(&fineGrain, hipAttributeFineGrainSupport),
		g.query(api.Properties, uintptr(unsafe.Pointer(&properties)), g.device),
	); err != nil {
		return nil, err
	}
	target.Arch, target.WaveSize = unix.ByteSliceToString(properties[hipPropertiesArchName:]), g.info.waveSize
	target.ClockKHz = cmp.Or(target.ClockKHz, 100_000) // the usual rate, where none is reported
	model, _, _ := strings.Cut(target.Arch, ":")
	g.amd = amdGPU{model, fineGrain != 0}
	g.findCompiler = func() (*rtc.Compiler, error) { return rtc.AMD(target, api.File()) }
	g.context = g.device
	return g.start()
}

// allocFlags has rocSHMEM's default. Linux maps a peer's fine-grained memory as
// cached on gfx942 and gfx950, so that a put could stay in the sender's cache.
func (a amdGPU) allocFlags(kind string) (uintptr, error) {
	if kind == "" {
		kind = "uncached"
		if a.model == "gfx1100" || a.model == "gfx1201" {
			kind = "finegrained"
		}
	}
	// The gfx120 family has no uncached memory, and gets fine-grained in its place.
	needsFineGrain := kind == "finegrained" || kind == "uncached" && strings.HasPrefix(a.model, "gfx120")
	if needsFineGrain && !a.fineGrain {
		return 0, failure(notSupported, "the driver has no fine-grained memory for this %s, so a kernel would not see "+
			"another device's writes; start the process with HSA_FORCE_FINE_GRAIN_PCIE=1", a.model)
	}
	return hipAllocFlags[kind], nil
}

func (g *gpu) takeHardwareQueue() error {
	if g.api.Vendor != gpuapi.AMD {
		return nil
	}
	hardwareQueues.Lock()
	defer hardwareQueues.Unlock()
	// The driver's own stream takes one.
	if used := hardwareQueues.used[g.device]; used+1 >= hardwareQueues.limit {
		return failure(launchOutOfResources, "this process has %d streams on the GPU at %s, and more would wait for "+
			"each other's kernels; raise GPU_MAX_HW_QUEUES above %d", used, g.info.id, hardwareQueues.limit)
	}
	hardwareQueues.used[g.device]++
	return nil
}

func (g *gpu) returnHardwareQueue() {
	if g.api.Vendor == gpuapi.AMD {
		hardwareQueues.Lock()
		defer hardwareQueues.Unlock()
		hardwareQueues.used[g.device]--
	}
}
