//go:build linux

// Package dl loads C libraries at run time, and calls them without cgo.
package dl

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// A Library is a loaded shared object.
type Library struct{ handle uintptr }

// System stands in a list of folders for the system's own search.
const System = ""

// Open loads the first of the names that it finds, trying each folder in turn. With
// no folders, it uses the system's search.
func Open(names, folders []string) (Library, error) {
	if len(folders) == 0 {
		folders = []string{System}
	}
	var reason error
	for _, folder := range folders {
		for _, name := range names {
			handle, err := purego.Dlopen(filepath.Join(folder, name), purego.RTLD_NOW|purego.RTLD_LOCAL)
			if err == nil {
				return Library{handle}, nil
			}
			// A library that is there, and will not load, says more than one that is absent.
			if reason == nil || !strings.Contains(err.Error(), name+": cannot open") {
				reason = err
			}
		}
	}
	return Library{}, fmt.Errorf("cannot load %s: %w", strings.Join(names, " or "), reason)
}

var images atomic.Uint64

// Load loads a new copy of a shared object, with variables of its own, from
// memory. If global, the libraries loaded after it may use its symbols.
func Load(image []byte, global bool) (Library, error) {
	fd, err := unix.MemfdCreate("library", unix.MFD_CLOEXEC)
	if err != nil {
		return Library{}, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "library")
	defer file.Close()
	if _, err := file.Write(image); err != nil {
		return Library{}, err
	}
	mode := purego.RTLD_NOW | purego.RTLD_LOCAL
	if global {
		mode = purego.RTLD_NOW | purego.RTLD_GLOBAL
	}
	// The loader knows a library by its path, and descriptors are reused: so
	// spell each path differently.
	unique := strings.NewReplacer("0", "/", "1", "./").Replace(strconv.FormatUint(images.Add(1), 2))
	path := "/proc/self/fd/" + unique + strconv.Itoa(fd)
	handle, err := purego.Dlopen(path, mode)
	if err != nil {
		return Library{}, fmt.Errorf("cannot load the code: %s", strings.TrimPrefix(err.Error(), path+": "))
	}
	return Library{handle}, nil
}

// Symbol returns the address of a function or variable, or 0 if there is none.
func (l Library) Symbol(name string) uintptr {
	address, _ := purego.Dlsym(l.handle, name)
	return address
}

// Close unloads the library. None of its code may be running.
func (l Library) Close() error { return purego.Dlclose(l.handle) }

// arguments pools the buffers of calls, which purego would otherwise allocate each time.
var arguments = sync.Pool{New: func() any { return new([16]uintptr) }}

// CallPlain calls a function whose arguments hold no address of Go memory. It
// does not allocate.
func CallPlain(function uintptr, args ...uintptr) uintptr {
	buffer := arguments.Get().(*[16]uintptr)
	result, _, _ := purego.SyscallN(function, buffer[:copy(buffer[:], args)]...)
	arguments.Put(buffer)
	return result
}

// Call calls a function of integers and pointers. Go memory stays valid for the
// call if it is written as uintptr(unsafe.Pointer(p)) in the argument list.
//
//go:uintptrescapes
func Call(function uintptr, args ...uintptr) uintptr { return CallPlain(function, args...) }

// Bytes views memory that Go does not manage.
func Bytes(address uintptr, size int) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}

// String copies the C string at an address, which may be 0.
func String(address uintptr) string {
	return unix.BytePtrToString(*(**byte)(unsafe.Pointer(&address)))
}

// CString returns text with a NUL after it.
func CString(text string) *byte { return &append([]byte(text), 0)[0] }

// FileOf returns the path of the library that holds an address.
func FileOf(address uintptr) string {
	var info [4]uintptr // a Dl_info
	dladdr := Library{purego.RTLD_DEFAULT}.Symbol("dladdr")
	if dladdr == 0 || int32(Call(dladdr, address, uintptr(unsafe.Pointer(&info)))) == 0 {
		return ""
	}
	return String(info[0])
}
