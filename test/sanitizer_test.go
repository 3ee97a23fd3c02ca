//go:build linux

package test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// withKernels runs a body on two PEs of this process, with a kernel file compiled, and returns the job's error.
func withKernels(t *testing.T, sanitize bool, file string, body func(*rank, *shmem.Program) error) error {
	t.Helper()
	testkit.Program(t, cmp.Or(os.Getenv("CXX"), "c++"))
	source, err := os.ReadFile(file)
	require.NoError(t, err)
	cfg := config.Default()
	cfg.HIP.Platform, cfg.HIP.Sanitize, cfg.HeapSize, cfg.WaitTimeout = "cpu", sanitize, 8<<20, 120
	return shmem.Run(context.Background(), cfg, 2, func(pe *shmem.PE) (err error) {
		defer func() {
			if s, stopped := recover().(stop); stopped {
				err = s.error
			}
		}()
		return body(&rank{PE: pe, me: pe.Rank(), n: 2, next: 1 - pe.Rank()}, must(pe.Compile(filepath.Base(file), string(source))))
	})
}

// The first line of each kernel has its verdict, its threads, and the lines that race.
var verdictLine = regexp.MustCompile(`^// (clean|racy); threads (\d+); (?:lines (\d+) and (\d+))?`)

// advice has what the reports of some kernels must say is missing.
var advice = map[string]string{
	"racy_flag_without_fence.hip":            "no fence between the put at racy_flag_without_fence.hip:5 and the flag at racy_flag_without_fence.hip:6",
	"racy_sync_is_not_barrier.hip":           "and the sync at racy_sync_is_not_barrier.hip:5, which unlike a barrier does not complete it",
	"racy_tail_before_rows.hip":              "no __threadfence_system",
	"racy_relaxed_flag.hip":                  "and the flag at racy_relaxed_flag.hip:5",
	"racy_block_put_without_syncthreads.hip": "rocSHMEM's _wg calls do not start with one",
	"racy_quiet_of_another_context.hip":      "no quiet of its own context",
}

func TestKernelsGetTheirVerdicts(t *testing.T) {
	files, err := filepath.Glob("testdata/races/*.hip")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, compiler := range []string{"g++", "clang++"} {
		for _, file := range files {
			t.Run(compiler+"/"+filepath.Base(file), func(t *testing.T) {
				t.Setenv("CXX", compiler)
				text, err := os.ReadFile(file)
				require.NoError(t, err)
				want := verdictLine.FindStringSubmatch(string(text))
				err = withKernels(t, true, file, func(r *rank, p *shmem.Program) error {
					a, b, signal := alloc[int64](r, 256), alloc[int64](r, 256), alloc[uint64](r, 8)
					return p.Launch("K", hip.Dim{}, hip.Dim{X: must(strconv.Atoi(want[2]))}, a, b, signal)
				})
				if want[1] == "clean" {
					require.NoError(t, err)
					return
				}
				require.ErrorIs(t, err, shmem.ErrRace)
				assert.Contains(t, err.Error(), advice[filepath.Base(file)])
				assert.Equal(t, 1, strings.Count(err.Error(), "race on "), err)
				for _, line := range want[3:] {
					assert.Contains(t, err.Error(), fmt.Sprintf("\n  %s:%s: PE ", filepath.Base(file), line))
				}
			})
		}
	}
}

const accesses = "testdata/accesses.hip"

func launchOnAll(t *testing.T, sanitize bool, kernel string, blocks int) error {
	t.Helper()
	return withKernels(t, sanitize, accesses, func(r *rank, p *shmem.Program) error {
		a, _ := alloc[int64](r, 4), alloc[int64](r, 64)
		return p.Launch(kernel, hip.Dim{X: blocks}, hip.Dim{}, a, hip.SharedMemory(16))
	})
}

func TestBadAccessesAreNamed(t *testing.T) {
	const buffer = `of the buffer allocated at \w+.go:\d+, on PE \d\n`
	for _, compiler := range []string{"g++", "clang++"} {
		for kernel, want := range map[string]string{
			"past_the_end":     `out of bounds, to element 4 ` + buffer + `  accesses.hip:5: .* a store writes it\n  that has 4 elements$`,
			"before_the_start": `out of bounds, to element -1 ` + buffer + `  accesses.hip:6: .* a load reads it`,
			"long_put":         `out of bounds, to elements 16 to 17 ` + buffer + `  accesses.hip:7: .* a put writes it`,
			"past_shared":      `out of bounds, to element 4 of __shared__ few of accesses.hip:9\n  accesses.hip:10: `,
			"unwritten":        `^read of element 2 of __shared__ few of accesses.hip:14, which nothing has written\n  accesses.hip:16: `,
			"past_dynamic":     `out of bounds, to bytes 16 to 23 of the dynamic __shared__ memory\n  accesses.hip:21: `,
		} {
			t.Run(compiler+"/"+kernel, func(t *testing.T) {
				t.Setenv("CXX", compiler)
				err := launchOnAll(t, true, kernel, 1)
				require.ErrorIs(t, err, shmem.ErrRace)
				assert.Regexp(t, want, err.Error())
			})
		}
	}
	assert.Regexp(t, `(?s)^race on __device__ total of accesses.hip:3, .* in different blocks`, launchOnAll(t, true, "own_values", 2))
}

// The first to poll keeps its long turn, or a loop that has work to do would be mostly naps.
func TestSanitizedThreadsThatPollSoonGiveWay(t *testing.T) {
	require.NoError(t, withKernels(t, true, accesses, func(r *rank, p *shmem.Program) error {
		return errors.Join(p.Launch("many_poll", hip.Dim{}, hip.Dim{X: 64}, alloc[int64](r, 1)), r.Synchronize())
	}))
}

func TestFaultsWithNoSanitizer(t *testing.T) {
	for kernel, want := range map[string]string{
		"wild":         "kernel wild: accesses.hip:24: illegal access to address 0x1234567800000008 in block",
		"flood_shared": "kernel flood_shared: accesses.hip:27: illegal access to address 0x",
	} {
		err := launchOnAll(t, false, kernel, 1)
		require.Error(t, err)
		assert.Equal(t, 1, strings.Count(err.Error(), want), err)
	}
}

func TestTheHostAndStreamsAreJudged(t *testing.T) {
	one := hip.Dim{}
	type buffer = shmem.Buffer[int64]
	for name, c := range map[string]struct {
		body func(*rank, *shmem.Program, buffer) error
		want string // "" for a correct program
	}{
		"a load beside a kernel": {func(r *rank, p *shmem.Program, a buffer) error {
			ok(p.Launch("store", one, one, a))
			return failure(a.Load(r.me, 1))
		}, `accesses.hip:29: (?s:.*)no Synchronize between`},
		"no barrier after Synchronize": {func(r *rank, p *shmem.Program, a buffer) error {
			ok(errors.Join(p.Launch("send", one, one, a), r.Synchronize()))
			return failure(a.Load(r.me, 1))
		}, `sanitizer_test.go:\d+: PE \d, the host: a get reads it(?s:.*)no Barrier between`},
		"flags in mapped memory": {func(r *rank, p *shmem.Program, a buffer) error {
			page := must(unix.Mmap(-1, 0, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON))
			flags, mapped := (*[2]atomic.Int32)(unsafe.Pointer(&page[0])), must(r.Device().Map(page))
			ok(errors.Join(p.Launch("answer_host", one, one, a, mapped), a.Store(r.me, 0, 7)))
			for flags[0].Store(1); flags[1].Load() == 0; {
				time.Sleep(time.Millisecond)
			}
			assert.EqualValues(t, 7, must(a.Load(r.me, 1)))
			return errors.Join(r.Synchronize(), r.Device().Unmap(page), unix.Munmap(page))
		}, ""},
		"two streams": {func(r *rank, p *shmem.Program, a buffer) error {
			return errors.Join(p.Launch("store", one, one, a), p.On(must(r.Device().NewStream())).Launch("store", one, one, a))
		}, "on different streams"},
		"two streams in turn": {func(r *rank, p *shmem.Program, a buffer) error {
			stream := must(r.Device().NewStream())
			return errors.Join(p.On(stream).Launch("store", one, one, a), stream.Synchronize(), p.Launch("store", one, one, a))
		}, ""},
		"a flag with no fence": {func(r *rank, _ *shmem.Program, a buffer) error {
			ok(errors.Join(a.Store(r.next, 0, 7), a.Store(r.next, 1, 1)))
			must(a.WaitUntil(1, shmem.EQ, 1))
			return failure(a.Load(r.me, 0))
		}, `no fence between the put at sanitizer_test.go:\d+ and the flag at`},
		"a kernel after Free": {func(r *rank, p *shmem.Program, _ buffer) error {
			memory := must(r.Device().Alloc(16))
			return errors.Join(r.Device().Free(memory), p.Launch("store", one, one, memory))
		}, `use after free of bytes 8 to 15 of the memory allocated at sanitizer_test.go:\d+(?s:.*)it was freed at`},
		"Free beside a kernel": {func(_ *rank, p *shmem.Program, a buffer) error {
			return errors.Join(p.Launch("store", one, one, a), a.Free())
		}, `(use after free of|race on) element 1 of the buffer`},
	} {
		t.Run(name, func(t *testing.T) {
			err := withKernels(t, true, accesses, func(r *rank, p *shmem.Program) error { return c.body(r, p, alloc[int64](r, 4)) })
			if c.want == "" {
				require.NoError(t, err)
				return
			}
			require.ErrorIs(t, err, shmem.ErrRace)
			assert.Regexp(t, c.want, err.Error())
		})
	}
}

// Each kernel is correct, until it is told to make one mistake.
func TestAMistakeInAnIdiomIsNamed(t *testing.T) {
	const file = "testdata/idioms.hip"
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	kernels := regexp.MustCompile(`// want: (.*)\nKERNEL\((\w+)\)`).FindAllStringSubmatch(string(text), -1)
	require.Len(t, kernels, strings.Count(string(text), "\nKERNEL("))
	for _, k := range kernels {
		t.Run(k[2], func(t *testing.T) {
			launch := func(mistake int32) error {
				return withKernels(t, true, file, func(r *rank, p *shmem.Program) error {
					return p.Launch(k[2], hip.Dim{X: 4}, hip.Dim{X: 128}, alloc[int64](r, 2048), alloc[int64](r, 2048),
						alloc[uint64](r, 8), alloc[float32](r, 512), alloc[int32](r, 512), r.World(), mistake)
				})
			}
			require.NoError(t, launch(0))
			// Every run finds the race. Its advice depends on which access came first, and now and then the
			// load overtakes the put that it should wait for.
			var reports string
			for range 3 {
				err := launch(1)
				require.ErrorIs(t, err, shmem.ErrRace)
				reports += err.Error() + "\n"
			}
			assert.Regexp(t, k[1], reports)
		})
	}
}

func TestTheSuiteHasNoRace(t *testing.T) {
	testkit.Program(t, "c++")
	suite(t, job{pes: 3, env: []string{"HIP_PLATFORM=cpu", "HIP_SANITIZE=1"}})
}

func TestTheSanitizerRefusesWhatItCannotJudge(t *testing.T) {
	env := []string{"HIP_PLATFORM=cpu", "HIP_SANITIZE=1"}
	assert.Contains(t, job{body: "host", pes: 2, how: "id", env: env}.fails(t), "cannot be used: the PEs are in several processes")
	assert.Contains(t, job{body: "host", pes: 2, env: append(env, "BACKEND=ro")}.fails(t), "the transfers of the ro backend")
}
