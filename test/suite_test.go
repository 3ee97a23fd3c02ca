//go:build linux

package test

import (
	"fmt"
	"slices"
	"testing"
)

// The suite is written for any backend, and any number of PEs. The harness allows
// three contexts of each kind, and three teams.
func init() {
	for name, cases := range map[string][]func(*rank){"host": hostCases, "kernels": slices.Concat(kernelCases, kernelCollectiveCases)} {
		bodies[name] = func(r *rank) {
			for _, run := range cases {
				run(r)
				if len(r.failures) > 0 {
					return
				}
				ok(r.Barrier())
			}
		}
	}
}

// suite runs both halves as j describes.
func suite(t *testing.T, j job) {
	t.Helper()
	t.Run("host", func(t *testing.T) {
		j.body = "host"
		j.passes(t)
	})
	t.Run("kernels", func(t *testing.T) {
		needKernels(t)
		j.body = "kernels"
		j.passes(t)
	})
}

func TestIPC(t *testing.T) {
	for _, j := range []job{{pes: 1}, {pes: 4}, {pes: 8}, {pes: 3, how: "id"}, {pes: 2, how: "openmpi"}, {pes: 3, how: "mpich"}} {
		j.env = []string{"BACKEND=ipc"}
		t.Run(fmt.Sprint(j.pes, " PEs ", j.how), func(t *testing.T) { suite(t, j) })
	}
}

func TestHostCallsNeedNoCompiler(t *testing.T) {
	job{body: "host", pes: 2, env: []string{"HIP_PLATFORM=cpu", "PATH=", "CXX=/no/such/compiler"}}.passes(t)
}
