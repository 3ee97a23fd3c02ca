//go:build linux

package mpi

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// TestConstantsMatchTheHeaders has each MPI's own compiler judge our numbers.
func TestConstantsMatchTheHeaders(t *testing.T) {
	for abi, compiler := range map[ABI]string{OpenMPI: "mpicc.openmpi", MPICH: "mpicc.mpich"} {
		t.Run(compiler, func(t *testing.T) {
			claims := []string{
				fmt.Sprint("MPI_SUCCESS == ", success),
				fmt.Sprint("MPI_THREAD_SERIALIZED == ", threadSerialized),
				fmt.Sprint("MPI_MODE_NOCHECK == ", abi.modeNoCheck()),
				fmt.Sprint("MPI_ANY_SOURCE == ", abi.anySource()),
				fmt.Sprint("sizeof(MPI_Status) <= ", 8*statusWords),
				"sizeof(MPI_Aint) == sizeof(void *)",
				"sizeof(MPI_Win) <= sizeof(void *)",
				"sizeof(MPI_Request) <= sizeof(void *)",
				fmt.Sprint("MPI_MAX_ERROR_STRING <= ", maxErrorString),
				fmt.Sprint("MPI_MAX_LIBRARY_VERSION_STRING <= ", maxVersion),
			}
			for _, p := range new(Handles).table() {
				if abi == OpenMPI {
					claims = append(claims, fmt.Sprintf("(void *)%s == (void *)&%s", p.name, p.openMPI))
				} else {
					claims = append(claims, fmt.Sprintf("%s == %#x", p.name, p.mpich))
				}
			}
			source := "#include <assert.h>\n#include <mpi.h>\nint main(void) {\nassert(" + strings.Join(claims, ");\nassert(") + ");\n}\n"

			program := filepath.Join(t.TempDir(), "claims")
			build := exec.Command(testkit.Program(t, compiler), "-o", program, "-x", "c", "-", "-x", "none")
			build.Stdin = strings.NewReader(source)
			out, err := build.CombinedOutput()
			require.NoError(t, err, "%s", out)
			out, err = exec.Command(program).CombinedOutput()
			require.NoError(t, err, "%s", out)
		})
	}
}
