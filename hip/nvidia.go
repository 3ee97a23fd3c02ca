//go:build linux

package hip

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// From cuda.h.
const (
	cuAttributeWarpSize        = 10
	cuAttributeMultiprocessors = 16
	cuAttributeComputeMajor    = 75
	cuAttributeComputeMinor    = 76
	cuAttributeMostShared      = 97
	cuFuncAttributeShared      = 1
	cuFuncAttributeLocalSize   = 3
	cuFuncAttributeMostDynamic = 8
	cuLimitStackSize           = 0
)

// nvidiaDriver asks for many connections and for eager loading: streams that share
// a connection, and code that loads late, wait for kernels that may be waiting for them.
var nvidiaDriver = sync.OnceValues(func() (*gpuapi.Driver, error) {
	return startDriver(gpuapi.NVIDIA, map[string]string{"CUDA_DEVICE_MAX_CONNECTIONS": "32", "CUDA_MODULE_LOADING": "EAGER"})
})

func openNVIDIA(ordinal int) (platform, error) {
	api, err := nvidiaDriver()
	if err != nil {
		return nil, err
	}
	g, err := findGPU(api, ordinal)
	if err != nil {
		return nil, err
	}
	var major, minor int
	var version int32
	if err := errors.Join(
		g.attribute(&g.info.waveSize, cuAttributeWarpSize),
		g.attribute(&g.info.multiprocessors, cuAttributeMultiprocessors),
		g.attribute(&major, cuAttributeComputeMajor),
		g.attribute(&minor, cuAttributeComputeMinor),
		g.query(api.Version, uintptr(unsafe.Pointer(&version))),
	); err != nil {
		return nil, err
	}
	g.findCompiler = func() (*rtc.Compiler, error) {
		return rtc.NVIDIA(fmt.Sprintf("sm_%d%d", major, minor), int(version/1000), nil)
	}
	if err := g.query(api.Retain, uintptr(unsafe.Pointer(&g.context)), g.device); err != nil {
		return nil, err
	}
	return g.start()
}

// stackLimit keeps one device from lowering what another has just raised.
var stackLimit sync.Mutex

// prepareNVIDIA does now what a first launch would, since that can wait for
// other kernels, and reads the kernel's parameters.
func (g *gpu) prepareNVIDIA(k *gpuKernel) error {
	k.launched = new(atomic.Int64)
	defer nvidiaLoads.Add(1)
	if g.api.FuncLoad.Address != 0 {
		if err := g.call(g.api.FuncLoad, k.function); err != nil {
			return err
		}
	}
	if g.api.ParamInfo.Address != 0 {
		k.sizes, k.known = g.parameterSizes(k.function), true
	}
	if err := g.allowAllShared(k.function); err != nil {
		return err
	}
	stackLimit.Lock()
	defer stackLimit.Unlock()
	var need int32
	var have uintptr
	err := errors.Join(
		g.call(g.api.FuncAttribute, uintptr(unsafe.Pointer(&need)), cuFuncAttributeLocalSize, k.function),
		g.call(g.api.GetLimit, uintptr(unsafe.Pointer(&have)), cuLimitStackSize),
	)
	if err != nil || uintptr(need) <= have {
		return err
	}
	return g.call(g.api.SetLimit, cuLimitStackSize, uintptr(need))
}

var (
	nvidiaLoads atomic.Int64 // of kernels, by any device
	launchTurn  = make(chan struct{}, 1)
)

// takeTurn keeps kernels' first launches after a load apart. The driver finishes some of
// a load's work in the next launch, and of several threads' kernels that are launched at
// that moment, some may start only when others have ended.
func takeTurn(launched *atomic.Int64) (end func()) {
	if loads := nvidiaLoads.Load(); launched.Load() != loads {
		select {
		case launchTurn <- struct{}{}:
			return func() {
				launched.Store(loads)
				<-launchTurn
			}
		case <-time.After(time.Second): // the other launch may wait on a full stream, whose kernel waits for this one
		}
	}
	return func() {}
}

// allowAllShared lifts the limit of 48 KiB on a kernel's shared memory, which HIP does not have.
func (g *gpu) allowAllShared(function uintptr) error {
	var most int
	var static int32
	if err := errors.Join(
		g.attribute(&most, cuAttributeMostShared),
		g.call(g.api.FuncAttribute, uintptr(unsafe.Pointer(&static)), cuFuncAttributeShared, function),
	); err != nil || most <= int(static) {
		return err
	}
	return g.call(g.api.FuncSet, function, cuFuncAttributeMostDynamic, uintptr(most-int(static)))
}

// parameterSizes asks until the driver refuses, which is how it gives the count.
func (g *gpu) parameterSizes(function uintptr) (sizes []int) {
	var offset, size uintptr
	for g.call(g.api.ParamInfo, function, uintptr(len(sizes)), uintptr(unsafe.Pointer(&offset)), uintptr(unsafe.Pointer(&size))) == nil {
		sizes = append(sizes, int(size))
	}
	return sizes
}
