//go:build linux

package kernel_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
)

// registers returns how many each function of an NVIDIA image uses.
func registers(t *testing.T, image []byte) map[string]uint32 {
	t.Helper()
	file, err := elf.NewFile(bytes.NewReader(image))
	require.NoError(t, err)
	symbols, err := file.Symbols()
	require.NoError(t, err)
	info, err := file.Section(".nv.info").Data()
	require.NoError(t, err)
	const sized, registerCount = 4, 0x2f // a format of attribute, and a kind
	counts := map[string]uint32{}
	for len(info) >= 4 {
		size := 0
		if info[0] == sized {
			size = int(binary.LittleEndian.Uint16(info[2:]))
		}
		if info[1] == registerCount {
			counts[symbols[binary.LittleEndian.Uint32(info[4:])-1].Name] = binary.LittleEndian.Uint32(info[8:])
		}
		info = info[4+size:]
	}
	return counts
}

// A kernel with more than 64 registers cannot be launched with 1,024 threads in a block.
func TestCollectivesFitInAFullBlock(t *testing.T) {
	calls := map[string]string{
		"barrier": "rocshmem_barrier_all_wg()", "put": "rocshmem_putmem_wg(a, b, n, 1)", "add": "rocshmem_long_atomic_add((long *)a, n, 1)",
		"sum": "rocshmem_float_sum_reduce_wg(team, (float *)a, (float *)b, n)", "least": "rocshmem_double_min_reduce_wg(team, (double *)a, (double *)b, n)",
		"product": "rocshmem_char_prod_reduce_wg(team, a, b, n)", "exchange": "rocshmem_char_alltoall_wg(team, a, b, n)",
		"spread": "rocshmem_char_broadcast_wg(team, a, b, n, 0)",
	}
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		fmt.Fprintf(&code, "extern \"C\" __global__ void %s(rocshmem_team_t team, char *a, char *b, int n) { %s; }\n", name, calls[name])
	}
	for _, state := range []kernel.State{{}, {Queue: kernel.Queue{Depth: 1}}} {
		program, err := hiptest.Compiler(t, "sm_90").Compile(t.Context(), rtc.Source(kernel.Build(hip.Source{Name: "full.hip", Code: code.String()}, state)))
		require.NoError(t, err)
		used := registers(t, program.Image)
		for call := range calls {
			assert.NotZero(t, used[call], call)
			assert.LessOrEqual(t, used[call], uint32(64), call)
		}
	}
}
