//go:build linux

package bootstrap

import (
	"context"
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// PeerError is the first failure in a job.
type PeerError struct {
	Rank  int // -1 if what went away is a server that was not a PE
	Cause string

	died bool
}

// Error reads "PE 2 failed: ..." or "PE 2 died: ...".
func (e *PeerError) Error() string {
	switch {
	case e.Rank < 0:
		return "the bootstrap server went away: " + e.Cause
	case e.died:
		return fmt.Sprintf("PE %d died: %s", e.Rank, e.Cause)
	}
	return fmt.Sprintf("PE %d failed: %s", e.Rank, e.Cause)
}

// TimeoutError is a collective call that was given up before all PEs came.
type TimeoutError struct {
	What    string
	Missing []int // empty if the server did not say
	Size    int

	canceled bool
}

// Error reads "barrier: 3 of 4 arrived; missing: PE 2".
func (e *TimeoutError) Error() string {
	if len(e.Missing) == 0 {
		return e.What + ": no answer from the bootstrap server"
	}
	return fmt.Sprintf("%s: %d of %d arrived; missing: %s",
		e.What, e.Size-len(e.Missing), e.Size, ranges.Named("PE", e.Missing))
}

// Unwrap returns [context.Canceled] or [context.DeadlineExceeded].
func (e *TimeoutError) Unwrap() error {
	if e.canceled {
		return context.Canceled
	}
	return context.DeadlineExceeded
}

func leftError(what string, ranks []int) error {
	return fmt.Errorf("%s: %s already left the job", what, ranges.Named("PE", ranks))
}
