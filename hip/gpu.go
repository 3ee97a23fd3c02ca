//go:build linux

package hip

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// Codes that mean the same to HIP and CUDA.
const (
	notReady                 = 600
	peerAccessAlreadyEnabled = 704
)

// A gpu is a device of either vendor.
type gpu struct {
	api          *gpuapi.Driver
	device       uintptr
	context      uintptr // what SetCurrent takes
	info         properties
	findCompiler func() (*rtc.Compiler, error)
	own          *gpuQueue // for Alloc and SetGlobal
	amd          amdGPU    // zero for NVIDIA

	// Freeing pinned memory waits for every kernel, so closed streams and long copies leave theirs here.
	mu    sync.Mutex
	spare map[int][]Pointer // by size
}

// startDriver loads and starts a vendor's library. Settings are variables that
// it reads at that point; the user's own values win.
func startDriver(vendor gpuapi.Vendor, settings map[string]string) (*gpuapi.Driver, error) {
	api, err := gpuapi.LoadDriver(vendor, nil)
	if err != nil {
		return nil, failure(noDevice, "%v", err)
	}
	for name, value := range settings {
		if _, set := os.LookupEnv(name); !set {
			if err := os.Setenv(name, value); err != nil {
				return nil, err
			}
		}
	}
	return api, (&gpu{api: api}).query(api.Init, 0)
}

// findGPU fills in what both vendors report in the same way.
func findGPU(api *gpuapi.Driver, ordinal int) (*gpu, error) {
	g := &gpu{api: api, spare: map[int][]Pointer{}}
	var count, device int32
	if err := g.query(api.DeviceCount, uintptr(unsafe.Pointer(&count))); err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, failure(noDevice, "the driver has no GPU")
	}
	n := int(count)
	if err := g.query(api.DeviceGet, uintptr(unsafe.Pointer(&device)), uintptr((ordinal%n+n)%n)); err != nil {
		return nil, err
	}
	g.device = uintptr(device)
	var name, id [256]byte
	err := errors.Join(
		g.query(api.DeviceName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)), g.device),
		g.query(api.PCIBusID, uintptr(unsafe.Pointer(&id)), uintptr(len(id)), g.device),
		g.query(api.TotalMem, uintptr(unsafe.Pointer(&g.info.memory)), g.device),
	)
	g.info.name, g.info.id = unix.ByteSliceToString(name[:]), strings.ToLower(unix.ByteSliceToString(id[:]))
	return g, err
}

func (g *gpu) attribute(value *int, attribute uintptr) error {
	var n int32
	err := g.query(g.api.Attribute, uintptr(unsafe.Pointer(&n)), attribute, g.device)
	*value = int(n)
	return err
}

// start gives a gpu its own queue, once it has a context.
func (g *gpu) start() (platform, error) {
	var err error
	if g.own, err = g.newGPUQueue(); err != nil {
		return nil, errors.Join(err, g.close())
	}
	return g, nil
}

// status turns the result of a call of the driver into an error.
func (g *gpu) status(f gpuapi.Function, result uintptr) error {
	code := int(int32(result))
	if code == 0 {
		return nil
	}
	name, explanation := g.api.Describe(code)
	return &Error{Call: f.Name, Name: name, Code: code, Detail: explanation}
}

func hasCode(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// query calls a function that needs no context.
//
//go:uintptrescapes
func (g *gpu) query(f gpuapi.Function, args ...uintptr) error {
	return g.status(f, dl.CallPlain(f.Address, args...))
}

// within makes the context current for a call. It belongs to the OS thread.
func (g *gpu) within(call func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := g.status(g.api.SetCurrent, dl.CallPlain(g.api.SetCurrent.Address, g.context)); err != nil {
		return err
	}
	return call()
}

// callPlain is call for arguments that hold no Go address. It does not allocate.
func (g *gpu) callPlain(f gpuapi.Function, args ...uintptr) error {
	return g.within(func() error { return g.status(f, dl.CallPlain(f.Address, args...)) })
}

// call calls a function in the device's context.
//
//go:uintptrescapes
func (g *gpu) call(f gpuapi.Function, args ...uintptr) error { return g.callPlain(f, args...) }

func (g *gpu) properties() properties { return g.info }

func (g *gpu) reach(peer platform) error {
	other := peer.(*gpu)
	if other.device == g.device {
		return nil
	}
	if err := g.call(g.api.EnablePeer, other.context, 0); !hasCode(err, peerAccessAlreadyEnabled) {
		return err
	}
	return nil
}

func (g *gpu) close() error {
	var errs []error
	if g.own != nil {
		errs = append(errs, g.own.close())
	}
	for _, staging := range slices.Concat(g.spare[stagingSize], g.spare[bulkSize]) {
		errs = append(errs, g.call(g.api.HostFree, uintptr(staging)))
	}
	if g.api.Vendor == gpuapi.NVIDIA {
		errs = append(errs, g.query(g.api.Release, g.device))
	}
	return errors.Join(errs...)
}
