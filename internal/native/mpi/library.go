//go:build linux

package mpi

import (
	"fmt"
	"os"
	"strings"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Library is a loaded libmpi. It is never unloaded.
type Library struct {
	Handles
	ABI ABI

	handle  uintptr
	file    string
	version string

	initialized   func(flag *int32) int32
	finalized     func(flag *int32) int32
	initThread    func(argc, argv uintptr, required int32, provided *int32) int32
	finalize      func() int32
	errorString   func(code int32, text *byte, length *int32) int32
	getVersion    func(text *byte, length *int32) int32
	commDup       func(comm Handle, dup *Handle) int32
	setErrhandler func(comm, handler Handle) int32
	commRank      func(comm Handle, rank *int32) int32
	commSize      func(comm Handle, size *int32) int32
	allgather     func(send *byte, sendCount int32, sendType Handle, recv *byte, recvCount int32, recvType, comm Handle) int32
}

// String names the file and its version.
func (l *Library) String() string { return l.file + " (" + l.version + ")" }

func load(prefer ABI) (*Library, error) {
	// UCX would take over SIGSEGV, which Go turns into panics.
	if _, set := os.LookupEnv("UCX_ERROR_SIGNALS"); !set {
		if err := os.Setenv("UCX_ERROR_SIGNALS", ""); err != nil {
			return nil, err
		}
	}
	// A library that the program already has comes first: two cannot share a
	// process. Open MPI's plug-ins need its symbols to be global.
	var reasons []string
	for _, only := range []int{rtldNoLoad, 0} {
		for _, file := range prefer.files() {
			handle, err := purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_GLOBAL|only)
			if err == nil {
				l := &Library{handle: handle, file: file}
				return l, l.resolve()
			}
			if only == 0 {
				reasons = append(reasons, err.Error())
			}
		}
	}
	return nil, fmt.Errorf("cannot load MPI; add its directory to LD_LIBRARY_PATH: %s", strings.Join(reasons, "; "))
}

// rtldNoLoad is RTLD_NOLOAD on Linux.
const rtldNoLoad = 4

func (l *Library) resolve() error {
	err := l.Bind(map[string]any{
		"MPI_Initialized":         &l.initialized,
		"MPI_Finalized":           &l.finalized,
		"MPI_Init_thread":         &l.initThread,
		"MPI_Finalize":            &l.finalize,
		"MPI_Error_string":        &l.errorString,
		"MPI_Get_library_version": &l.getVersion,
		"MPI_Comm_dup":            &l.commDup,
		"MPI_Comm_set_errhandler": &l.setErrhandler,
		"MPI_Comm_rank":           &l.commRank,
		"MPI_Comm_size":           &l.commSize,
		"MPI_Allgather":           &l.allgather,
	})
	if err != nil {
		return err
	}
	text := make([]byte, maxVersion)
	l.getVersion(&text[0], new(int32))
	line, _, _ := strings.Cut(unix.ByteSliceToString(text), "\n")
	line, _, _ = strings.Cut(line, ",")
	l.version = strings.Join(strings.Fields(line), " ")

	// Vendors rename Open MPI in that text, but they keep its symbols.
	if _, err := purego.Dlsym(l.handle, "ompi_mpi_comm_world"); err != nil {
		l.ABI = MPICH
	}
	for _, p := range l.table() {
		*p.field = p.mpich
		if l.ABI == OpenMPI {
			address, err := purego.Dlsym(l.handle, p.openMPI)
			if err != nil {
				return fmt.Errorf("%s lacks %s: %w", l, p.name, err)
			}
			*p.field = Handle(address)
		}
	}
	return nil
}

// Bind points each function variable at the C function of that name. A *uintptr
// receives the function's address.
func (l *Library) Bind(functions map[string]any) error {
	for name, function := range functions {
		address, err := purego.Dlsym(l.handle, name)
		if err != nil {
			return fmt.Errorf("%s lacks %s: %w", l.file, name, err)
		}
		if raw, ok := function.(*uintptr); ok {
			*raw = address
		} else {
			purego.RegisterFunc(function, address)
		}
	}
	return nil
}

// Check turns the result of a call into an error. It calls MPI, so it belongs
// with the call.
func (l *Library) Check(call string, code int32) error {
	if code == success {
		return nil
	}
	text := make([]byte, maxErrorString)
	l.errorString(code, &text[0], new(int32))
	return fmt.Errorf("%s: %s (code %d)", call, unix.ByteSliceToString(text), code)
}
