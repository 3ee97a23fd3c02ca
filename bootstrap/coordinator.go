//go:build linux

package bootstrap

import (
	"fmt"
	"strings"
	"sync"
)

// meeting is what the PEs await before their first Allgather.
const meeting = "bootstrap"

// A coordinator is the centre of one job's star: it admits PEs, completes their
// collective calls, and passes the first failure on. It knows no transport.
type coordinator struct {
	// closed is called, perhaps more than once, when all PEs have come (complete)
	// or the job has failed.
	closed func(complete bool)

	mu      sync.Mutex
	members []*member // by rank; nil until it comes
	came    int
	started bool
	failure *message
	gone    []int // the ranks that left

	// The collective call in progress.
	what    string
	first   int // the rank that began it
	waiting int
}

// A member is the coordinator's view of a PE.
type member struct {
	hello   message
	send    func(message) // must not call the coordinator
	waiting bool
	data    []byte
	gone    bool
}

func (m *member) hosted() bool { return m.hello.Self.Process == thisProcess() }

// admit reports whether m is now part of the job. If not, m was told why.
func (c *coordinator) admit(m *member) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	rank, size := m.hello.Rank, m.hello.Size
	if c.started {
		m.send(message{Kind: kindRefused, Cause: fmt.Sprintf("the job has started, with another PE %d", rank)})
		return false
	}
	if c.members == nil {
		c.members, c.what, c.first = make([]*member, size), meeting, rank
	}
	switch {
	case size != len(c.members):
		c.refuse(fmt.Sprintf("PE %d joined a job of %d PEs, but PE %d a job of %d", c.first, len(c.members), rank, size))
	case c.members[rank] != nil:
		c.refuse(fmt.Sprintf("two processes joined as PE %d", rank))
	default:
		c.members[rank], m.waiting = m, true
		c.came++
	}
	complete := c.came == len(c.members)
	if complete {
		c.closed(true)
	}
	if c.failure != nil {
		m.send(*c.failure)
		return false
	}
	if complete {
		c.start()
	}
	return true
}

func (c *coordinator) start() {
	settings := make([]map[string]string, len(c.members))
	identities := make([]identity, len(c.members))
	for rank, m := range c.members {
		settings[rank], identities[rank] = m.hello.Settings, m.hello.Self
	}
	if lines := disagreements(settings); len(lines) > 0 {
		c.refuse("PEs disagree on " + strings.Join(lines, "\nand on "))
		return
	}
	c.started = true
	c.endCall()
	c.broadcast(message{Kind: kindWelcome, Members: identities, Self: identity{Process: thisProcess()}})
}

// handle acts on a message from an admitted PE.
func (c *coordinator) handle(from *member, m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if from.gone || c.failure != nil {
		return
	}
	rank := from.hello.Rank
	switch {
	case m.Kind == kindGiveUp:
		if from.waiting { // or else the answer is already on its way
			c.giveUp(rank, m.Canceled)
		}
	case m.Kind == kindFail:
		c.fail(message{Kind: kindFailed, Rank: rank, Cause: m.Cause})
	case m.Kind == kindGather && !from.waiting:
		c.gather(from, m)
	case m.Kind == kindLeave && c.started:
		c.leave(from)
	default:
		c.fail(message{Kind: kindFailed, Rank: rank, Cause: fmt.Sprintf("it sent %q out of turn", m.Kind)})
	}
}

// lost acts on the end of an admitted PE's connection.
func (c *coordinator) lost(m *member) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !m.gone {
		m.gone = true
		c.fail(message{Kind: kindFailed, Rank: m.hello.Rank, Died: true, Cause: connectionLost})
	}
}

func (c *coordinator) gather(from *member, m message) {
	rank := from.hello.Rank
	switch {
	case len(c.gone) > 0:
		from.send(message{Kind: kindAbsent, What: m.What, Missing: c.gone})
		return
	case c.waiting == 0:
		c.what, c.first = m.What, rank
	case m.What != c.what:
		c.fail(message{Kind: kindFailed, Rank: rank, Cause: fmt.Sprintf("it called %q while PE %d called %q", m.What, c.first, c.what)})
		return
	}
	from.waiting, from.data = true, m.Data
	c.waiting++
	if c.waiting < len(c.members) {
		return
	}
	all := make([][]byte, len(c.members))
	for i, peer := range c.members {
		all[i] = peer.data
	}
	c.endCall()
	c.broadcast(message{Kind: kindResult, All: all})
}

func (c *coordinator) endCall() {
	c.waiting = 0
	for _, m := range c.members {
		m.waiting, m.data = false, nil
	}
}

func (c *coordinator) giveUp(rank int, canceled bool) {
	timeout := TimeoutError{What: c.what, Size: len(c.members)}
	for i, m := range c.members {
		if m == nil || !m.waiting {
			timeout.Missing = append(timeout.Missing, i)
		}
	}
	c.fail(message{Kind: kindFailed, Rank: rank, Cause: timeout.Error(), What: c.what, Missing: timeout.Missing, Canceled: canceled})
}

func (c *coordinator) leave(from *member) {
	from.gone = true
	c.gone = append(c.gone, from.hello.Rank)
	for _, m := range c.members {
		if m.waiting && !m.gone {
			m.send(message{Kind: kindAbsent, What: c.what, Missing: c.gone})
		}
	}
	c.endCall()
	if from.hosted() {
		// This process may now end, and the others must not take that for a death.
		c.broadcast(message{Kind: kindLeft, Rank: from.hello.Rank})
	}
}

func (c *coordinator) refuse(why string) { c.fail(message{Kind: kindRefused, Cause: why}) }

func (c *coordinator) fail(m message) {
	if c.failure != nil {
		return
	}
	c.broadcast(m)
	c.failure = &m
	c.closed(c.came == len(c.members))
}

// broadcast tells the PEs of this process last: once they have heard, they may
// end the process, and the coordinator with it.
func (c *coordinator) broadcast(m message) {
	for _, hosted := range []bool{false, true} {
		for _, to := range c.members {
			if to != nil && !to.gone && to.hosted() == hosted {
				to.send(m)
			}
		}
	}
}
