//go:build linux

package sanitizer

import "testing"

// LimitEvents holds for the jobs of one test.
func LimitEvents(t *testing.T, events uint64) {
	t.Helper()
	before := mostEvents
	mostEvents = events
	t.Cleanup(func() { mostEvents = before })
}
