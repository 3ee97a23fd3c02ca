//go:build linux

package kernel

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each @ is where the call belongs.
func TestEachKernelGetsTheEntryCall(t *testing.T) {
	for _, want := range []string{
		`extern "C" __global__ void k(int *p) {@ if (p) { *p = 1; } } __device__ void f() {}`,
		"template <class T, int N = sizeof(T)>\n__global__ __launch_bounds__(256, 1) void k(T (*p)[N]) noexcept\n{@\n}",
		"#define KERNEL extern \"C\" __global__ void\n#define ENTRY(name) KERNEL name(long *p)\nKERNEL a() {@}\nENTRY(b) {@}\nvoid c() {}",
		"#define MAKE(T) \\\r\n  __global__ void k_##T() {@ \\\r\n }\r\nMAKE(int)\r\nvoid f() {}",
		"#define MAKE(name, body) __global__ void name() body\nMAKE(k, { f(); })\nconstexpr int g() { return 1; }",
		"__global__ void k(); struct S { S() {} };\ntemplate __global__ void t<int>(int);\nvoid f() {}",
		"// __global__ void k(\nvoid f() {} /* __global__ */ void g() { printf(\"__global__ () {\", '{'); }",
		"#define K // \\\n __global__ void k() {}\n#define L __global__ void // the type\nL l() {@}",
		"#ifndef __global__\n#define __global__\n#endif\nvoid f() {}",
		"__global__ void k(int a // )\n#if A\n, int b\n#endif\n) /* ; */ {@ int n = 1'000; } __global__ void l() {@}",
	} {
		assert.Equal(t, strings.ReplaceAll(want, "@", entryCall), newEntries().guard(strings.ReplaceAll(want, "@", "")))
	}
}
