//go:build linux

package hip

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyFirstLaunchesAfterALoadTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer func(outer chan struct{}) { launchTurn = outer }(launchTurn)
		launchTurn = make(chan struct{}, 1) // a bubble's clock stops only for its own channels
		var first, second, third atomic.Int64
		waited := func(launched *atomic.Int64) time.Duration {
			start := time.Now()
			takeTurn(launched)()
			return time.Since(start)
		}

		nvidiaLoads.Add(1)
		time.AfterFunc(time.Millisecond, takeTurn(&first))
		assert.Equal(t, time.Millisecond, waited(&second), "behind another first launch")

		end := takeTurn(&third)
		defer end()
		assert.Zero(t, waited(&second), "a later launch")
		nvidiaLoads.Add(1)
		assert.Equal(t, time.Second, waited(&second), "after another load, behind a launch that never returns")
	})
}
