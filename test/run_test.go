//go:build linux

package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestRocshmemRun(t *testing.T) {
	testkit.Program(t, "c++")
	dir := t.TempDir()
	for name, text := range map[string]string{
		"src/app.hip": "\ufeff#include \"../scale.h\"\r\n#include <sub/one.h>\r\n" +
			"namespace app { __global__ void scale(T *x, float by, size_t n, rocshmem_team_t team) {\r\n" +
			"  x[threadIdx.x % n] = scaled(x[threadIdx.x % n], by) + ONE * rocshmem_team_n_pes(team);\r\n} }\n" +
			"__global__ void __launch_bounds__(64) unnamed(int *__restrict__, const int y[]) {}\n" +
			"__global__ void vectors(float4 *v) { assert(v[0].y == 1); }\n" +
			"__global__ void skips(int *x, int pe) { if (rocshmem_my_pe() != pe) rocshmem_int_broadcast_wg(ROCSHMEM_TEAM_WORLD, x, x + 1, 1, 0); }\n" +
			"__global__ void stalls(int *x) { if (rocshmem_my_pe()) rocshmem_int_wait_until(x, ROCSHMEM_CMP_EQ, 1); else assert(*x); }\n" +
			"__global__ void local(int *x, int n) { int a[4]; a[n] = 1; *x = a[*x + n]; }\n" +
			"#ifdef HOST\nint main() { unnamed<<<1, 1>>>(0, 0); }\n#endif",
		"scale.h":       "__device__ T scaled(T x, float by) { return x * by; }",
		"inc/sub/one.h": "#define ONE 1",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"--print", "1", "app::scale", "[3]=index,rank", "2", "3", "team"}, 0, "PE 0: x: 2 2 6\nPE 1: x: 2 4 6\n"},
		{[]string{"--print", "y,1", "unnamed", "[1]", "[1]=5"}, 0, "PE 0: y: 5\nPE 0: argument 1: 0\n"},
		{[]string{"app::scale", "[3]", "2", "2", "team"}, 1, "race on element 0 of x, on PE "},
		{[]string{"--no-sanitize", "app::scale", "[3]", "2", "2", "team"}, 0, ""},
		{[]string{"app::scale", "[2]", "2", "3", "team"}, 1, "access out of bounds, to element 2 of x"},
		{[]string{"app::scale", "[3]"}, 2, "run: kernel app::scale takes 4 arguments (a buffer for x, a number, an integer, a team), and was given 1"},
		{[]string{"app::scale", "[3]", "2", "0.5", "team"}, 2, `"0.5" is not an unsigned integer of 64 bits`},
		{[]string{"app::scale", "int[3]", "2", "3", "team"}, 2, "leave the type out"},
		{[]string{"--print", "2", "app::scale", "[3]", "2", "3", "team"}, 2, "--print 2: that is not a buffer"},
		{[]string{"app::scale", "[3]", "-2", "3", "team"}, 2, "put -- before the file"},
		{[]string{"vectors", "[1]=index"}, 2, "give the type and number of all their members"},
		{[]string{"vectors", "float[4]=index"}, 0, ""},
		{[]string{"vectors", "[1]"}, 1, ": kernel vectors: "},
		{[]string{"skips", "[2]", "2"}, 0, ""},
		{[]string{"skips", "[2]", "1"}, 1, "PE 1: the kernel ended without the broadcast of 1 int32 from root 0 that PE 0 calls at src/app.hip:8"},
		{[]string{"--no-sanitize", "skips", "[2]", "0"}, 1, "PE 0: the kernel ended without the broadcast"},
		{[]string{"stalls", "[1]"}, 1, "PE 0: kernel stalls: "},
		{[]string{"--block", "1", "local", "[1]", "3"}, 0, ""},
		{[]string{"--block", "1", "local", "[1]", "1024"}, 1, ": kernel local: src/app.hip:10: illegal access"},
		{[]string{"-D", "HOST", "app::scale"}, 2, "host code is not run"},
		{[]string{"scale"}, 2, "src/app.hip has no one kernel scale; give its name with all its namespaces, and any template's arguments\nit has: local, scale, skips, stalls, unnamed, vectors"},
	} {
		if c.args[0] != "--block" {
			c.args = append([]string{"--block", "3"}, c.args...)
		}
		cmd := exec.CommandContext(t.Context(), build(t, "cmd/rocshmem-run"),
			append([]string{"-D", "T=double", "-I", "inc", "src/app.hip"}, c.args...)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), environ("HIP_PLATFORM=cpu", "HEAP_SIZE=8M")...)
		out, _ := cmd.CombinedOutput()
		assert.Equal(t, c.code, cmd.ProcessState.ExitCode(), "%v: %s", c.args, out)
		assert.Contains(t, string(out), c.want)
		assert.NotContains(t, string(out), ".go:")
	}
}
