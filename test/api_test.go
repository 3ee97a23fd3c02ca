//go:build linux

package test

import (
	_ "embed"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/api.hip
var apiSource string

func deviceAPI(r *rank) {
	suite := r.compiled
	defer func() { r.compiled = suite }()
	r.compiled = must(r.Compile("api.hip", apiSource))
	for _, k := range []struct {
		name    string
		threads int
	}{{"handles", 1}, {"signals", 100}, {"many", 1}, {"app::pasted<__half>", 1}, {"app::pasted<__hip_bfloat16>", 1}} {
		out, box, signal := alloc[int64](r, 1), alloc[int64](r, 6), alloc[uint64](r, 2)
		r.everyone(k.name, 1, k.threads, out, box, signal, r.World())
		assert.Equal(r, []int64{0}, local(r, out), "the line that failed in %s", k.name)
	}
	job := struct {
		PE   int32
		Team *shmem.Team
		Mark int8
		Out  shmem.Buffer[int64]
	}{int32(r.Rank()), r.World(), 7, alloc[int64](r, 1)}
	r.everyone("packed", 1, 1, job)
	assert.Equal(r, []int64{0}, local(r, job.Out), "handles in a struct")
}

func init() {
	bodies["one-line"] = func(r *rank) {
		box := alloc[int64](r, 3)
		r.compiled = must(r.Compile("app.hip", "__global__ void app(long *box) {\n"+os.Getenv("CODE")+"\n}"))
		r.launch("app", 1, 1, box)
		ok(r.Synchronize())
	}
}

func TestErrorsOfTheNewerCallsHaveTheirLine(t *testing.T) {
	mostlyWaits(t)
	needKernels(t)
	for code, want := range map[string]string{
		"rocshmem::rocshmem_fence(7);":                                              `app.hip:2: .*there is no PE 7 among 1`,
		"int pes[] = {0, -1}; rocshmem_pe_quiet(pes, 2);":                           `app.hip:2: .*there is no PE -1 among 1`,
		"auto &p = rocshmem_long_p; p(box, 1, 7);":                                  `app.hip: block 0, thread 0: .*there is no PE 7`,
		"int s[] = {1, 0, 0}; rocshmem_long_wait_until_any(box, 3, s, 2 /*>*/, 5);": `app.hip:2: .*is 0, and the wait never saw it > 5 \(timed out`,
	} {
		assert.Regexp(t, want, job{body: "one-line", pes: 1, env: []string{"CODE=" + code, "WAIT_TIMEOUT=1"}}.fails(t))
	}
}
