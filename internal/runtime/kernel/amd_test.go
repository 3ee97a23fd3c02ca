//go:build linux

package kernel_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
)

var accesses = kernel.Build(hip.Source{Name: "accesses.hip", Code: `
extern "C" __global__ void put(long *a, long *b, size_t n) { rocshmem_long_put_wg(a, b, n, 1); }
extern "C" __global__ void get(long *a, long *b, size_t n) { rocshmem_long_get(a, b, n, 1); }
extern "C" __global__ void bitwise(long *a, unsigned *b) {
  rocshmem_long_atomic_and(a, 1, 1), rocshmem_long_atomic_or(a, 2, 1), rocshmem_long_atomic_xor(a, 3, 1);
  b[1] = rocshmem_uint_atomic_fetch_and(b, 1, 1) + rocshmem_uint_atomic_fetch_or(b, 2, 1) + rocshmem_uint_atomic_fetch_xor(b, 3, 1);
}`}, kernel.State{})

// These are the flags by which an access passes a GPU's caches. The older models
// have none for stores, and rely on the mapping of the memory.
func TestTransfersPassTheCachesOfAMDGPUs(t *testing.T) {
	for _, c := range []struct{ target, kernel, access, flags string }{
		{"gfx942", "put", "store", "sc0 sc1"},
		{"gfx942", "get", "load", "sc0 sc1"},
		{"gfx90a", "get", "load", "glc"},
		{"gfx1100", "get", "load", "glc"},
		{"gfx1201", "put", "store", "scope:SCOPE_SYS"},
		{"gfx1201", "get", "load", "scope:SCOPE_SYS"},
	} {
		code := hiptest.Instructions(t, c.target, accesses, c.kernel)
		var passing, cached []string
		for _, line := range regexp.MustCompile(`(?m)^(flat|global)_`+c.access+`.*`).FindAllString(code, -1) {
			if strings.Contains(line, c.flags) {
				passing = append(passing, line)
			} else {
				cached = append(cached, line)
			}
		}
		assert.GreaterOrEqual(t, len(passing), 8, "%v:\n%s", c, code)
		assert.LessOrEqual(t, len(cached), 2, "%v: only the runtime's own words may be cached: %q", c, cached)
	}
}

func TestBitwiseAtomicsCanCrossPCIe(t *testing.T) {
	for _, target := range []string{"gfx90a", "gfx942", "gfx1100", "gfx1201"} {
		code := hiptest.Instructions(t, target, accesses, "bitwise")
		assert.NotRegexp(t, `_atomic_(and|or|xor)`, code, target)
		assert.GreaterOrEqual(t, strings.Count(code, "_atomic_cmpswap"), 6, target)
	}
}
