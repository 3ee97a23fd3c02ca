//go:build linux

package shmem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// jobError holds the errors of several PEs, and tells each fault once.
type jobError struct {
	text string
	errs []error
}

func (e *jobError) Error() string   { return e.text }
func (e *jobError) Unwrap() []error { return e.errs }

// ofPEs joins the errors of PEs. Errs has one, or nil, for each.
func ofPEs(pes []*PE, errs []error) error {
	joined := &jobError{}
	own := map[int]error{} // by rank, of the PEs that did not just follow another's failure
	for i, err := range errs {
		if err != nil {
			joined.errs = append(joined.errs, ofPE(pes[i].rank, err))
			if !follows(err) {
				own[pes[i].rank] = err
			}
		}
	}
	if joined.errs == nil {
		return nil
	}
	found, _ := errors.AsType[*sanitizer.Error](joined)
	var faults []fault
	for i, err := range errs {
		if err == nil {
			continue
		}
		if found != nil && follows(err) && strings.Contains(err.Error(), found.Error()) {
			err = found
		}
		f := newFault(err, pes[i].watch.Expired(), own)
		if at := slices.IndexFunc(faults, func(other fault) bool { return other.key == f.key }); at >= 0 {
			faults[at].ranks = append(faults[at].ranks, pes[i].rank)
			if !follows(err) && !f.alike {
				faults[at].text = f.text
			}
		} else if f.text != "" {
			f.ranks = []int{pes[i].rank}
			faults = append(faults, f)
		}
	}
	lines := make([]string, len(faults))
	for i, f := range faults {
		lines[i] = f.String()
	}
	joined.text = strings.Join(lines, "\n")
	return joined
}

func follows(err error) bool {
	_, ok := errors.AsType[*bootstrap.PeerError](err)
	return ok
}

// A fault is what one or more PEs have to say.
type fault struct {
	key   string // the same for PEs that say the same
	text  string // empty if another PE says it all
	ranks []int
	ofJob bool // the text names its PEs itself
	alike bool // the others' texts may differ in a thread or an address
}

// newFault leaves the cause out of the key: of PEs that wait for the same thing, one times out
// and stops the others.
func newFault(err, expired error, own map[int]error) fault {
	text, key := err.Error(), err.Error()
	if found, ok := errors.AsType[*sanitizer.Error](err); ok {
		return fault{key: found.Error(), text: found.Error(), ofJob: true}
	}
	if peer, ok := errors.AsType[*bootstrap.PeerError](err); ok && own[peer.Rank] != nil {
		if _, idle := errors.AsType[*lateCall](err); idle && strings.HasSuffix(text, peer.Error()) || text == peer.Error() {
			return fault{}
		}
		if told := own[peer.Rank].Error(); strings.Contains(told, peer.Cause) || strings.HasSuffix(peer.Cause, told) {
			text = strings.ReplaceAll(text, peer.Error(), fmt.Sprintf("PE %d failed", peer.Rank))
			key = strings.ReplaceAll(key, peer.Error(), "")
		}
	}
	// The same fault of a kernel reads "kernel K: app.hip:7: illegal access to address 0x8 in block ...".
	if e, ok := errors.AsType[*hip.Error](err); ok && strings.HasPrefix(e.Detail, "kernel ") {
		if parts := strings.SplitN(e.Detail, ": ", 3); len(parts) == 3 {
			return fault{key: fmt.Sprint(e.Code, parts[:2]), text: text, alike: true}
		}
	}
	return fault{key: strings.ReplaceAll(key, expired.Error(), ""), text: text}
}

func (f fault) String() string {
	switch {
	case f.ofJob:
		return f.text
	case f.alike && len(f.ranks) > 1:
		return fmt.Sprintf("PE %d: %s; likewise on %s", f.ranks[0], f.text, ranges.Named("PE", f.ranks[1:]))
	}
	return ranges.Named("PE", f.ranks) + ": " + f.text
}

// lateCall is the error of a call that came after the job had failed.
type lateCall struct {
	call    string
	failure error
}

func (e *lateCall) Error() string {
	return e.call + ": the job has already failed: " + e.failure.Error()
}
func (e *lateCall) Unwrap() error { return e.failure }

func ofPE(rank int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("PE %d: %w", rank, err)
}
