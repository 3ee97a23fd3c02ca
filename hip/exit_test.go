//go:build linux && race

package hip_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
)

// The real libamdhip64 is loaded on one thread. Another starts it, and ends the process.
func TestAnyThreadMayExitAfterOpeningAMD(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	hiptest.AMDDriver(t)
	if ending := os.Getenv("HIP_TEST_CHILD"); ending != "" {
		go func() {
			runtime.LockOSThread()
			_, _ = hip.Open(hip.Options{Platform: "amd"}) // the driver starts, GPU or not
			if ending == "race" {
				provokeRace()
			}
			os.Exit(0)
		}()
		select {}
	}
	for ending, want := range map[string]int{"clean": 0, "race": 66} {
		child := again(t, "HIP_TEST_CHILD="+ending, "GORACE=atexit_sleep_ms=0")
		output, _ := child.CombinedOutput()
		assert.Equal(t, want, child.ProcessState.ExitCode(), "%s: %s", ending, output)
	}
}

var contested int

func provokeRace() {
	done := make(chan struct{})
	go func() {
		contested++
		close(done)
	}()
	contested++
	<-done
}
