//go:build linux

package watch

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestNoSleeperWakesEarlyWhenAlarmsAreSharedOrRunOut(t *testing.T) {
	var sleepers sync.WaitGroup
	for i := range 3 * len(alarms) {
		sleepers.Go(func() {
			for round := range 20 {
				d, start := time.Duration(60+40*((i+round)%20))*time.Microsecond, time.Now()
				sleep(d)
				assert.GreaterOrEqual(t, time.Since(start), d)
			}
		})
	}
	sleepers.Wait()
	assert.NotNil(t, alarms[0].file, "no alarm was used")
}
