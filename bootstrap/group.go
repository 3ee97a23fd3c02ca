//go:build linux

package bootstrap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// grace is how long a PE awaits an answer that the coordinator gives at once.
const grace = 2 * time.Second

const connectionLost = "its connection ended before it left the job"

var (
	errClosed    = errors.New("bootstrap: the group is closed")
	errNotJoined = errors.New("bootstrap: the group is not from Join, Launched or Local")
)

// Group is one PE's view of its job. Its methods may be called from several
// goroutines, but every PE must make its Allgather calls in the same order.
type Group struct {
	rank, size        int
	hostOf, processOf column
	relay             *groupRelay

	send   func(message) // to the coordinator
	hangUp func()        // ends the link once the coordinator has acted on all that was sent
	finish func() error  // if not nil, runs at the Close of a group that has not failed

	calling   sync.Mutex    // held through an Allgather
	answers   chan message  // the answer to the call in progress
	failed    chan struct{} // closed once failure is set
	ended     chan struct{} // closed once no more messages can come
	closeOnce sync.Once

	mu        sync.Mutex
	failure   message
	closed    bool
	hosts     []int // the PEs in the coordinator's process that have not left, unless that is this one
	hostsLeft []int
}

func newGroup(rank, size int) *Group {
	g := &Group{
		rank: rank, size: size,
		answers: make(chan message, 1), failed: make(chan struct{}), ended: make(chan struct{}),
	}
	g.relay = newRelay(g)
	return g
}

// orZero lets a nil group answer as the zero one does.
func (g *Group) orZero() *Group {
	if g == nil {
		return &Group{}
	}
	return g
}

// Rank returns this PE's number, from 0 to Size-1.
func (g *Group) Rank() int { return g.orZero().rank }

// Size returns the number of PEs.
func (g *Group) Size() int { return g.orZero().size }

// Host returns a text that is equal for the PEs of one node:
// ROCSHMEM_BOOTSTRAP_HOSTID, or else the host's name and boot id.
func (g *Group) Host(rank int) string { return g.orZero().hostOf.at(rank) }

// Process returns a text that is equal for the PEs of one process.
func (g *Group) Process(rank int) string { return g.orZero().processOf.at(rank) }

// Allgather returns every PE's data, by rank, once all have called it with the
// same what. The data of all PEs together may take 64 MiB.
//
// If ctx ends first, the error is a [*TimeoutError] and the group fails. If the
// group fails first, it is a [*PeerError].
func (g *Group) Allgather(ctx context.Context, what string, data []byte) ([][]byte, error) {
	m, err := g.call(ctx, message{Kind: kindGather, What: what, Data: bytes.Clone(data)})
	if err != nil {
		return nil, err
	}
	all := make([][]byte, len(m.All)) // the PEs of a Local group share m
	for rank, part := range m.All {
		all[rank] = bytes.Clone(part)
	}
	return all, nil
}

// call makes a collective call, and returns its result.
func (g *Group) call(ctx context.Context, request message) (message, error) {
	if err := g.Err(); err != nil {
		return message{}, err
	}
	g.calling.Lock()
	defer g.calling.Unlock()
	what := request.What
	if limit := maxGather / g.size; len(request.Data) > limit {
		g.Fail(fmt.Errorf("%s: %d bytes are more than the %d that a PE may send", what, len(request.Data), limit))
	}
	if err := g.Err(); err != nil {
		return message{}, err
	}
	g.send(request)
	m, err := g.await(ctx, what)
	switch {
	case err != nil:
		return message{}, err
	case m.Kind == kindAbsent:
		return message{}, leftError(what, m.Missing)
	case m.Kind == kindResult:
		return m, nil
	case len(m.Missing) > 0 && ctx.Err() != nil:
		return message{}, &TimeoutError{What: what, Missing: slices.Clone(m.Missing), Size: g.size, canceled: canceled(ctx)}
	}
	return message{}, g.Err()
}

// await returns the answer to the call in progress, or the group's failure.
// When ctx ends it asks the coordinator, which alone knows who is missing.
func (g *Group) await(ctx context.Context, what string) (message, error) {
	done := ctx.Done()
	var silence <-chan time.Time
	for {
		select {
		case m := <-g.answers:
			return m, nil
		case <-g.failed:
			return g.lastWord(what)
		case <-g.ended:
			return g.lastWord(what)
		case <-done:
			done, silence = nil, time.After(grace)
			g.send(message{Kind: kindGiveUp, Canceled: canceled(ctx)})
		case <-silence:
			err := &TimeoutError{What: what, Size: g.size, canceled: canceled(ctx)}
			g.send(message{Kind: kindFail, Cause: err.Error()})
			g.receive(message{Kind: kindFailed, Rank: g.rank, Cause: err.Error()})
			return message{}, err
		}
	}
}

// lastWord is the outcome of a call on a group that has failed or ended. An
// answer that came before that still counts.
func (g *Group) lastWord(what string) (message, error) {
	select {
	case m := <-g.answers:
		return m, nil
	default:
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.failure.Kind != "":
		return g.failure, nil
	case g.closed:
		return message{}, errClosed
	}
	return message{}, leftError(what, g.hostsLeft)
}

func canceled(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }

// Fail tells every PE that this one cannot go on. Only the first failure in a
// job is kept. When Fail returns, [Group.Err] is set, unless the group is closed.
func (g *Group) Fail(cause error) {
	if g.Err() != nil { // which it is for a group that never joined
		return
	}
	why := fmt.Sprint(cause)
	g.send(message{Kind: kindFail, Cause: why})
	select {
	case <-g.failed:
	case <-g.ended:
	case <-time.After(grace):
	}
	g.receive(message{Kind: kindFailed, Rank: g.rank, Cause: why})
}

// Failed returns a channel that is closed once [Group.Err] is set.
func (g *Group) Failed() <-chan struct{} { return g.orZero().failed }

// Err returns a [*PeerError] once a PE has failed or died, or the server has
// gone away, and nil until then.
func (g *Group) Err() error {
	if g == nil || g.send == nil {
		return errNotJoined
	}
	select {
	case <-g.failed:
		return &PeerError{Rank: g.failure.Rank, Cause: g.failure.Cause, died: g.failure.Died}
	default:
		return nil
	}
}

// Close leaves the job. The others see no failure, but their Allgather calls
// then fail at once. After a PE that called [NewID] has left and its process has
// ended, the others no longer hear of each other's failures.
//
// If this package started MPI and nothing failed, the last Close of the process
// ends MPI. That may wait for the other ranks, up to ROCSHMEM_WAIT_TIMEOUT, and
// the process cannot use MPI again.
func (g *Group) Close() error {
	if g == nil || g.send == nil {
		return errNotJoined
	}
	var err error
	g.closeOnce.Do(func() {
		g.mu.Lock()
		g.closed = true
		g.mu.Unlock()
		g.send(message{Kind: kindLeave})
		g.hangUp()
		if g.finish != nil && g.Err() == nil {
			err = g.finish()
		}
	})
	return err
}

// receive takes a message from the coordinator. It never blocks.
func (g *Group) receive(m message) {
	if g.relay.receive(m) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed || g.failure.Kind != "" {
		return
	}
	switch m.Kind {
	case kindFailed, kindRefused:
		g.failure = m
		close(g.failed)
		return
	case kindLeft:
		g.hosts = slices.DeleteFunc(g.hosts, func(rank int) bool { return rank == m.Rank })
		g.hostsLeft = append(g.hostsLeft, m.Rank)
		return
	case kindWelcome:
		g.hostOf, g.processOf = m.Hosts, m.Processes
		for rank := range g.size {
			if m.Self.Process != thisProcess() && g.Process(rank) == m.Self.Process {
				g.hosts = append(g.hosts, rank)
			}
		}
	}
	select {
	case g.answers <- m:
	default: // nobody asked
	}
}

// disconnected acts on the end of the link. That is a failure, unless the
// coordinator's process had PEs and all of them left.
func (g *Group) disconnected(cause string) {
	defer close(g.ended)
	g.mu.Lock()
	hosts, someLeft := slices.Clone(g.hosts), len(g.hostsLeft) > 0
	g.mu.Unlock()
	switch {
	case len(hosts) > 0:
		g.receive(message{Kind: kindFailed, Rank: hosts[0], Died: true, Cause: connectionLost})
	case !someLeft:
		g.receive(message{Kind: kindFailed, Rank: -1, Cause: cause})
	}
}
