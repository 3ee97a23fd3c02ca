//go:build linux

package kernel_test

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// Each block tries one pair of alignments, with many lengths.
const everyAlignment = `
extern "C" __global__ void copies(char *memory, unsigned *checked) {
  const int room = 1024, to = blockIdx.x, from = blockIdx.y;
  char *dst = memory + 2 * room * (16 * to + from), *src = dst + room;
  for (int n = 0; n < room - 32; n += n < 70 ? 1 : 101) {
    for (int i = threadIdx.x; i < room; i += blockDim.x) dst[i] = 0, src[i] = 1 + (i + n) % 127;
    __syncthreads();
    rs::copy_in_pieces<rs::Group, rs::SHARED_BOTH>(dst + to, src + from, n);
    __syncthreads();
    bool right = true;
    for (int i = threadIdx.x; i < room; i += blockDim.x) right &= dst[i] == (i >= to && i < to + n ? src[i - to + from] : 0);
    if (__syncthreads_and(right) && threadIdx.x == 0) atomicAdd(checked, 1u);
  }
}`

func TestAGPUsCopyAtEveryAlignment(t *testing.T) {
	device, err := hip.Open(hip.Options{})
	require.NoError(t, err)
	defer device.Close()
	if device.Platform() == "cpu" {
		testkit.Program(t, "c++")
	}
	module, err := device.Compile(kernel.Build(hip.Source{Name: "copies.hip", Code: everyAlignment}, kernel.State{}))
	require.NoError(t, err)
	record, err := device.Alloc(uint64(region.SizeOf[kernel.Record]()))
	require.NoError(t, err)
	require.NoError(t, module.SetGlobal(kernel.StateName, kernel.State{Record: record}.Bytes()))
	stream, err := device.NewStream()
	require.NoError(t, err)
	const pairs, lengths, room = 16 * 16, 80, 2048
	memory, err := device.Alloc(pairs*room + 4)
	require.NoError(t, err)
	require.NoError(t, module.Launch(stream, "copies", hip.Dim{X: 16, Y: 16}, hip.Dim{X: 3}, memory, memory+pairs*room))
	checked := make([]byte, 4)
	require.NoError(t, stream.Read(checked, memory+pairs*room))
	assert.EqualValues(t, pairs*lengths, binary.NativeEndian.Uint32(checked))
}
