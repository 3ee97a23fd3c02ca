//go:build linux

package kernel

import (
	_ "embed"
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

//go:embed testdata/signatures.hip
var signatures string

func openCPU(t *testing.T) *hip.Device {
	t.Helper()
	testkit.Program(t, "c++")
	device, err := hip.Open(hip.Options{Platform: "cpu"})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, device.Close()) })
	return device
}

func TestFunctionsHaveRocSHMEMsTypes(t *testing.T) {
	device := openCPU(t)
	_, err := device.Compile(Build(hip.Source{Name: "signatures.hip", Code: signatures}, State{}))
	require.NoError(t, err)
	_, err = device.Compile(Build(hip.Source{Name: "surplus.hip", Code: "__global__ void k() {\nrocshmem_quiet(1); }"}, State{}))
	assert.ErrorContains(t, err, "surplus.hip:2:", "no hidden parameter takes a surplus argument")
}

func TestOnlyWhatASourceCanSpellIsDeclared(t *testing.T) {
	plain := declare("rocshmem_int_p(a, 1, 2); // rocshmem_long_p")
	assert.Contains(t, plain, "rocshmem_int_p(")
	assert.NotContains(t, plain, "rocshmem_long_p")

	pasted := declare("#define P(T, S) rocshmem_##T##_put##S\nP(float, _wg) P(u, int)")
	for _, name := range []string{"float_put_wg", "float_put", "uint_put"} {
		assert.Contains(t, pasted, "#define rocshmem_"+name+"(")
	}
	assert.NotContains(t, pasted, "_wave")
}

func TestAUsersHeadersAndMacros(t *testing.T) {
	device := openCPU(t)
	module, err := device.Compile(Build(hip.Source{
		Name:    "main.hip",
		Code:    "\ufeff#include \"lib/a.h\"\n#include <b.h>\nKERNEL k(uint64_t *out) { out[0] = a(), out[1] = b(), out[2] = rs::site_of(RS_LINE), out[3] = CALL() + S; }",
		Headers: map[string]string{"lib/a.h": "#define KERNEL __global__ void\nT a() { return rs::site_of(RS_LINE); }", "b.h": "T b() { return rs::site_of(RS_LINE); }"},
		Defines: []string{"T=uint64_t", "S", "CALL=rocshmem_n_pes"}, // the runtime's header has a T and an S too
	}, State{}))
	require.NoError(t, err)
	memory, err := device.Alloc(1 << 16)
	require.NoError(t, err)
	state := State{Size: 4, Timeout: math.MaxUint64, Site: site.File("main.hip"), Record: memory + 64}
	require.NoError(t, module.SetGlobal(StateName, state.Bytes()))
	stream, err := device.NewStream()
	require.NoError(t, err)
	require.NoError(t, module.Launch(stream, "k", hip.Dim{}, hip.Dim{}, memory))
	out := make([]byte, 32)
	require.NoError(t, stream.Read(out, memory))
	for i, want := range []string{"lib/a.h:2", "b.h:1", "main.hip:3"} {
		assert.Equal(t, want, site.ID(binary.NativeEndian.Uint64(out[8*i:])).String())
	}
	assert.EqualValues(t, 5, out[24])
}
