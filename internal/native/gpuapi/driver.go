//go:build linux

package gpuapi

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

// ErrNoLibrary is wrapped when a vendor's driver is not installed.
var ErrNoLibrary = errors.New("no driver")

// A Driver is libamdhip64 or libcuda.
type Driver struct {
	Vendor Vendor

	Init, DeviceCount, DeviceGet, DeviceName, PCIBusID, TotalMem, Attribute Function
	SetCurrent, EnablePeer                                                  Function // of a HIP ordinal, or a CUDA context
	Alloc, Free, HostAlloc, HostFree, Register, Unregister, DevicePointer   Function
	IpcGet, IpcOpen, IpcClose                                               Function
	StreamCreate, StreamDestroy, StreamQuery, StreamSynchronize             Function
	CopyToDevice, CopyToHost, Copy, Memset                                  Function
	ModuleLoad, ModuleUnload, GetFunction, GetGlobal, Launch                Function

	Properties Function // only AMD

	Version, Retain, Release, GetLimit, SetLimit, FuncAttribute, FuncSet Function // only NVIDIA
	ParamInfo, FuncLoad                                                  Function // only since CUDA 12.4

	errorName, errorString Function

	// OpenHandle calls IpcOpen, which takes a struct by value.
	OpenHandle func(pointer *uintptr, handle Handle, flags uint32) int32
}

// A Handle is the 64 bytes that name an allocation between processes.
type Handle struct{ Words [8]uint64 }

// LoadDriver loads a vendor's library, from its usual places or else from the
// folders. It touches no device.
func LoadDriver(v Vendor, folders []string) (*Driver, error) {
	names := []string{"libamdhip64.so.7", "libamdhip64.so.6"}
	if v == NVIDIA {
		names = []string{"libcuda.so.1"}
	}
	library, err := dl.Open(names, append(v.Folders(), folders...))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoLibrary, err)
	}
	d := &Driver{Vendor: v}
	if err := bind(library, v, d.bindings()); err != nil {
		return nil, err
	}
	d.ParamInfo = Function{"cuFuncGetParamInfo", library.Symbol("cuFuncGetParamInfo")}
	d.FuncLoad = Function{"cuFuncLoad", library.Symbol("cuFuncLoad")}
	purego.RegisterFunc(&d.OpenHandle, d.IpcOpen.Address)
	return d, nil
}

// File returns the path by which the library was loaded.
func (d *Driver) File() string { return dl.FileOf(d.Init.Address) }

func (d *Driver) bindings() []binding {
	return []binding{
		{&d.errorName, "hipGetErrorName", "cuGetErrorName"},
		{&d.errorString, "hipGetErrorString", "cuGetErrorString"},
		{&d.Init, "hipInit", "cuInit"},
		{&d.DeviceCount, "hipGetDeviceCount", "cuDeviceGetCount"},
		{&d.DeviceGet, "hipDeviceGet", "cuDeviceGet"},
		{&d.DeviceName, "hipDeviceGetName", "cuDeviceGetName"},
		{&d.PCIBusID, "hipDeviceGetPCIBusId", "cuDeviceGetPCIBusId"},
		{&d.TotalMem, "hipDeviceTotalMem", "cuDeviceTotalMem_v2"},
		{&d.Attribute, "hipDeviceGetAttribute", "cuDeviceGetAttribute"},
		{&d.SetCurrent, "hipSetDevice", "cuCtxSetCurrent"},
		{&d.EnablePeer, "hipDeviceEnablePeerAccess", "cuCtxEnablePeerAccess"},
		{&d.Alloc, "hipExtMallocWithFlags", "cuMemAlloc_v2"},
		{&d.Free, "hipFree", "cuMemFree_v2"},
		{&d.HostAlloc, "hipHostMalloc", "cuMemHostAlloc"},
		{&d.HostFree, "hipHostFree", "cuMemFreeHost"},
		{&d.Register, "hipHostRegister", "cuMemHostRegister_v2"},
		{&d.Unregister, "hipHostUnregister", "cuMemHostUnregister"},
		{&d.DevicePointer, "hipHostGetDevicePointer", "cuMemHostGetDevicePointer_v2"},
		{&d.IpcGet, "hipIpcGetMemHandle", "cuIpcGetMemHandle"},
		{&d.IpcOpen, "hipIpcOpenMemHandle", "cuIpcOpenMemHandle_v2"},
		{&d.IpcClose, "hipIpcCloseMemHandle", "cuIpcCloseMemHandle"},
		{&d.StreamCreate, "hipStreamCreateWithFlags", "cuStreamCreate"},
		{&d.StreamDestroy, "hipStreamDestroy", "cuStreamDestroy_v2"},
		{&d.StreamQuery, "hipStreamQuery", "cuStreamQuery"},
		{&d.StreamSynchronize, "hipStreamSynchronize", "cuStreamSynchronize"},
		{&d.CopyToDevice, "hipMemcpyHtoDAsync", "cuMemcpyHtoDAsync_v2"},
		{&d.CopyToHost, "hipMemcpyDtoHAsync", "cuMemcpyDtoHAsync_v2"},
		{&d.Copy, "hipMemcpyDtoDAsync", "cuMemcpyDtoDAsync_v2"},
		{&d.Memset, "hipMemsetD8Async", "cuMemsetD8Async"},
		{&d.ModuleLoad, "hipModuleLoadData", "cuModuleLoadData"},
		{&d.ModuleUnload, "hipModuleUnload", "cuModuleUnload"},
		{&d.GetFunction, "hipModuleGetFunction", "cuModuleGetFunction"},
		{&d.GetGlobal, "hipModuleGetGlobal", "cuModuleGetGlobal_v2"},
		{&d.Launch, "hipModuleLaunchKernel", "cuLaunchKernel"},
		{&d.Properties, "hipGetDevicePropertiesR0000", ""},
		{&d.Version, "", "cuDriverGetVersion"},
		{&d.Retain, "", "cuDevicePrimaryCtxRetain"},
		{&d.Release, "", "cuDevicePrimaryCtxRelease_v2"},
		{&d.GetLimit, "", "cuCtxGetLimit"},
		{&d.SetLimit, "", "cuCtxSetLimit"},
		{&d.FuncAttribute, "", "cuFuncGetAttribute"},
		{&d.FuncSet, "", "cuFuncSetAttribute"},
	}
}

// Describe returns the vendor's name for an error code, and its explanation.
func (d *Driver) Describe(code int) (name, explanation string) {
	text := func(f Function) string {
		if d.Vendor == AMD {
			return dl.String(dl.Call(f.Address, uintptr(code)))
		}
		var address uintptr
		dl.Call(f.Address, uintptr(code), uintptr(unsafe.Pointer(&address)))
		return dl.String(address)
	}
	return text(d.errorName), text(d.errorString)
}
