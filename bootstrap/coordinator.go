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

	census census
}

// A member is the coordinator's view of a PE.
type member struct {
	hello   message
	send    func(message) // must not call the coordinator
	waiting bool
	call    message // while it is waiting
	status  []byte  // its part in the census
	counted bool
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
	hosts, processes := make([]string, len(c.members)), make([]string, len(c.members))
	for rank, m := range c.members {
		settings[rank], hosts[rank], processes[rank] = m.hello.Settings, m.hello.Self.Host, m.hello.Self.Process
		m.hello.Settings = nil
	}
	if lines := disagreements(settings); len(lines) > 0 {
		c.refuse("PEs disagree on " + strings.Join(lines, "\nand on "))
		return
	}
	c.started = true
	c.endCall()
	c.broadcast(message{Kind: kindWelcome, Hosts: newColumn(hosts), Processes: newColumn(processes), Self: identity{Process: thisProcess()}})
}

// handle acts on a message from an admitted PE.
func (c *coordinator) handle(from *member, m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	rank := from.hello.Rank
	switch {
	case from.gone:
	case m.Kind == kindCensus && c.started:
		c.beginCensus()
	case m.Kind == kindStatus && c.census.begun:
		c.count(from, m.Data)
	case m.Kind == kindLeave && c.failure != nil:
		from.gone = true
		c.count(from, nil)
	case c.failure != nil:
	case (m.Kind == kindQuestion || m.Kind == kindAnswer) && c.started && checkRank(m.Rank, len(c.members)) == nil:
		c.forward(from, m)
	case m.Kind == kindGiveUp:
		if from.waiting { // or else the answer is already on its way
			c.giveUp(rank, m.Canceled)
		}
	case m.Kind == kindFail:
		c.fail(message{Kind: kindFailed, Rank: rank, Cause: m.Cause})
	case (m.Kind == kindGather || m.Kind == kindShare) && !from.waiting:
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
		c.count(m, nil)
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
	from.waiting, from.call = true, m
	c.waiting++
	if c.waiting < len(c.members) {
		return
	}
	if m.Kind == kindShare {
		c.share()
		return
	}
	all := make([][]byte, len(c.members))
	for i, peer := range c.members {
		all[i] = peer.call.Data
	}
	c.endCall()
	c.broadcast(message{Kind: kindResult, All: all})
}

func (c *coordinator) endCall() {
	c.waiting = 0
	for _, m := range c.members {
		m.waiting, m.call = false, message{}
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
	c.count(from, nil)
	if from.hosted() {
		// This process may now end, and the others must not take that for a death.
		c.sendTo(false, always(message{Kind: kindLeft, Rank: from.hello.Rank}))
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
func (c *coordinator) broadcast(m message) { c.sendEach(always(m)) }

func always(m message) func(*member) message {
	m = m.encodedOnce()
	return func(*member) message { return m }
}

func (c *coordinator) sendEach(messageFor func(*member) message) {
	c.sendTo(false, messageFor)
	c.sendTo(true, messageFor)
}

// sendTo tells either the PEs of this process, or all the others.
func (c *coordinator) sendTo(hosted bool, messageFor func(*member) message) {
	for _, to := range c.members {
		if to != nil && !to.gone && to.hosted() == hosted {
			to.send(messageFor(to))
		}
	}
}
