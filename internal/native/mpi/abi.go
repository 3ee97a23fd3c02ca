//go:build linux

package mpi

// ABI is a family of MPI libraries that a program can use without being rebuilt.
type ABI int

// The two families. Cray's and Intel's MPI and MVAPICH belong to MPICH's.
const (
	OpenMPI ABI = iota
	MPICH
)

// Handle is an MPI object: an address in Open MPI, a 32-bit number in MPICH. To
// receive one from C, pass the address of a zero Handle.
type Handle uintptr

// Handles holds MPI's predefined objects.
type Handles struct {
	CommWorld, Byte, ErrorsReturn, InfoNull Handle
}

// A predefined says how each ABI spells one of Handles.
type predefined struct {
	field   *Handle
	name    string // in mpi.h
	openMPI string // the symbol whose address it is
	mpich   Handle
}

func (h *Handles) table() []predefined {
	return []predefined{
		{&h.CommWorld, "MPI_COMM_WORLD", "ompi_mpi_comm_world", 0x44000000},
		{&h.Byte, "MPI_BYTE", "ompi_mpi_byte", 0x4c00010d},
		{&h.ErrorsReturn, "MPI_ERRORS_RETURN", "ompi_mpi_errors_return", 0x54000001},
		{&h.InfoNull, "MPI_INFO_NULL", "ompi_mpi_info_null", 0x1c000000},
	}
}

// Constants that hold for both ABIs.
const (
	success          = 0
	threadSerialized = 2
	statusWords      = 8    // of 8 bytes: at least an MPI_Status
	maxErrorString   = 1024 // at least MPI_MAX_ERROR_STRING
	maxVersion       = 8192 // at least MPI_MAX_LIBRARY_VERSION_STRING
)

// modeNoCheck returns MPI_MODE_NOCHECK.
func (abi ABI) modeNoCheck() int32 {
	if abi == MPICH {
		return 1024
	}
	return 1
}

// anySource returns MPI_ANY_SOURCE.
func (abi ABI) anySource() int {
	if abi == MPICH {
		return -2
	}
	return -1
}

// files returns the names to try: those of abi, and then the other's.
func (abi ABI) files() []string {
	openMPI := []string{"libmpi.so.40"}
	mpich := []string{"libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12"}
	if abi == MPICH {
		return append(append(mpich, openMPI...), "libmpi.so")
	}
	return append(append(openMPI, mpich...), "libmpi.so")
}
