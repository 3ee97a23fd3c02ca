//go:build linux

package hip_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
)

type pair [2]int64

func (p pair) KernelArg() []byte { return append(word(p[0]), word(p[1])...) }

func TestArgumentsArrive(t *testing.T) {
	everywhere(t, func(r *rig) {
		out := r.alloc(7)
		require.NoError(r.t, r.module.Launch(r.stream, "arguments", one, one,
			int8(-1), out, true, 81.0, uint16(65535), pair{5, 6}, float32(7)))
		assert.Equal(r.t, []int64{-1, 1, 9, 65535, 5, 6, 7}, r.read(out, 7))
	})
}

func TestEveryThreadRunsOnce(t *testing.T) {
	everywhere(t, func(r *rig) {
		for i, got := range r.run("places", hip.Dim{X: 5, Y: 7, Z: 3}, hip.Dim{X: 3, Y: 5, Z: 7}, 105*105) {
			require.Equal(r.t, int64(i), got)
		}
	})
}

func TestBlocksHaveTheirOwnSharedMemory(t *testing.T) {
	everywhere(t, func(r *rig) {
		for block, got := range r.run("sum", hip.Dim{X: 70}, hip.Dim{X: 1024}, 70) {
			require.Equal(r.t, int64(1023*512+1024*block), got)
		}
	})
}

func TestExitedThreadsCountAsArrived(t *testing.T) {
	everywhere(t, func(r *rig) {
		assert.Equal(r.t, []int64{64, 1, 0}, r.run("votes", one, hip.Dim{X: 256}, 3))
	})
}

func TestWaves(t *testing.T) {
	everywhere(t, func(r *rig) {
		const threads = 72 // the last wave is partial
		got, size := r.run("waves", one, hip.Dim{X: threads}, 8*threads), int64(r.WaveSize())
		for i := range int64(threads) {
			first := i - i%size
			inFirstWave := 1 - min(first, 1)
			want := []int64{
				first + 3, max(i-1, first), min(i+1, i|3), i ^ 1,
				min(size, threads-first), 6, inFirstWave, 1 - inFirstWave,
			}
			require.Equal(r.t, want, got[8*i:8*i+8], "thread %d", i)
		}
	})
}

func TestAtomics(t *testing.T) {
	everywhere(t, func(r *rig) {
		assert.Equal(r.t, []int64{4000, -99, 15, 15, 15, 15, 15, 15}, r.run("atomics", hip.Dim{X: 40}, hip.Dim{X: 100}, 8))
	})
}

func TestModulesHaveTheirOwnGlobals(t *testing.T) {
	before, _, _ := strings.Cut(kernelsCode, "__LINE__")
	line := int64(1 + strings.Count(before, "\n"))
	everywhere(t, func(r *rig) {
		require.NoError(r.t, r.module.SetGlobal("constant", word(7)))
		require.NoError(r.t, r.module.SetGlobal("variable", word(8)))
		assert.Equal(r.t, []int64{7, 8, 1, line}, r.run("globals", one, one, 4))
		for range 2 {
			other := open(r.t, hip.Options{Platform: r.Platform()})
			assert.Equal(r.t, []int64{0, 0, 1, line}, other.run("globals", one, one, 4))
			require.NoError(r.t, other.module.Close())
		}
		assert.Equal(r.t, []int64{7, 9, 2, line}, r.run("globals", one, one, 4))

		assert.ErrorContains(r.t, r.module.SetGlobal("constant", []byte{1}), "has 8 bytes, not 1")
		assert.ErrorContains(r.t, r.module.SetGlobal("absent", word(1)), `no variable "absent"`)
	})
}

func TestHeadersAndDefines(t *testing.T) {
	everywhere(t, func(r *rig) {
		var err error
		r.module, err = r.Compile(hip.Source{
			Code:    "#include <lib/b.h>\n" + `extern "C" __global__ void k(long* out) { *out = A + B; }`,
			Headers: map[string]string{"lib/b.h": "#define B 20"},
			Defines: []string{"A=1"},
		})
		require.NoError(r.t, err)
		assert.Equal(r.t, []int64{21}, r.run("k", one, one, 1))
	})
}

func TestBlocksCanWaitForEachOther(t *testing.T) {
	everywhere(t, func(r *rig) {
		state := r.alloc(2)
		require.NoError(r.t, r.module.Launch(r.stream, "meet", hip.Dim{X: 64}, hip.Dim{X: 64}, state, int64(64)))
		assert.Equal(r.t, []int64{64, 64}, r.read(state, 2))
	})
}

func TestKernelsOfEightDevicesWaitForEachOther(t *testing.T) {
	everywhere(t, func(r *rig) {
		state := r.alloc(2)
		var rigs [8]*rig
		for i := range rigs {
			rigs[i] = open(r.t, hip.Options{Platform: r.Platform(), SyncCheck: true})
			require.NoError(r.t, rigs[i].EnablePeerAccess(r.Device))
		}
		var group sync.WaitGroup
		for _, pe := range rigs {
			group.Go(func() {
				assert.NoError(r.t, pe.module.Launch(pe.stream, "meet", one, hip.Dim{X: 256}, state, int64(8)))
			})
		}
		group.Wait()
		assert.Equal(r.t, []int64{8, 8}, r.read(state, 2))
	})
}

func BenchmarkLaunch(b *testing.B) {
	for _, platform := range platforms {
		for _, check := range []bool{false, true} {
			b.Run(platform+map[bool]string{false: "/queued", true: "/SyncCheck"}[check], func(b *testing.B) {
				r := open(b, hip.Options{Platform: platform, SyncCheck: check})
				b.ResetTimer()
				for range b.N { // not b.Loop, which would leave the last wait untimed
					if err := r.module.Launch(r.stream, "nothing", one, one); err != nil {
						b.Fatal(err)
					}
				}
				require.NoError(b, r.stream.Synchronize())
				b.StopTimer()
			})
		}
	}
}
