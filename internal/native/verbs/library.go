//go:build linux

// Package verbs is the part of libibverbs that one-sided transfers need. It loads
// the library at run time.
package verbs

import (
	"fmt"
	"sync"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

var functions = map[string]uintptr{}

// Load says why libibverbs cannot be used, if it cannot.
func Load() error { return load() }

var load = sync.OnceValue(func() error {
	library, err := dl.Open([]string{"libibverbs.so.1"}, nil)
	if err != nil {
		return fmt.Errorf("%w; install rdma-core", err)
	}
	for _, name := range []string{
		"ibv_get_device_list", "ibv_free_device_list", "ibv_get_device_name", "ibv_open_device", "ibv_close_device",
		"ibv_query_device", "ibv_query_port", "_ibv_query_gid_ex", "ibv_alloc_pd", "ibv_dealloc_pd",
		"ibv_reg_mr_iova2", "ibv_dereg_mr", "ibv_create_cq", "ibv_destroy_cq",
		"ibv_create_qp", "ibv_modify_qp", "ibv_query_qp", "ibv_destroy_qp", "ibv_wc_status_str",
	} {
		if functions[name] = library.Symbol(name); functions[name] == 0 {
			return fmt.Errorf("libibverbs.so.1 has no %s; install rdma-core 32 or later", name)
		}
	}
	return nil
})

// call is for functions that return an error number.
//
//go:uintptrescapes
func call(name string, args ...uintptr) error {
	if code := int32(dl.CallPlain(functions[name], args...)); code != 0 {
		return fmt.Errorf("%s: %w", name, syscall.Errno(max(code, -code)))
	}
	return nil
}

// create is for functions that return an object, or NULL and set errno.
//
//go:uintptrescapes
func create(name string, args ...uintptr) (uintptr, error) {
	object, _, errno := purego.SyscallN(functions[name], args...)
	switch {
	case object != 0:
		return object, nil
	case errno == 0:
		return 0, fmt.Errorf("%s failed", name)
	}
	return 0, fmt.Errorf("%s: %w", name, syscall.Errno(errno))
}

// view returns the C object at an address.
func view[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// Address returns where memory starts, as a NIC is told it.
func Address(memory []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))) }

func (s Status) String() string {
	if Load() != nil {
		return fmt.Sprint("status ", uint32(s))
	}
	return dl.String(dl.CallPlain(functions["ibv_wc_status_str"], uintptr(s)))
}
