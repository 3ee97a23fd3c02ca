//go:build linux

package bootstrap

import (
	"fmt"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/runtime/relay"
)

// share ends a call in which each PE gets the data of its own audience.
func (c *coordinator) share() {
	audiences := map[string]*relay.Parts{}
	for rank, m := range c.members {
		if audiences[m.call.Audience] == nil {
			audiences[m.call.Audience] = new(relay.Parts)
		}
		audiences[m.call.Audience].Add(rank, m.call.Data)
	}
	results := map[string]message{}
	for audience, parts := range audiences {
		results[audience] = message{Kind: kindResult, Parts: parts.List()}.encodedOnce()
	}
	c.sendEach(func(to *member) message { return results[to.call.Audience] })
	c.endCall()
}

// forward passes a question or an answer to the PE that it names.
func (c *coordinator) forward(from *member, m message) {
	switch to := c.members[m.Rank]; {
	case !to.gone:
		m.Rank = from.hello.Rank
		to.send(m)
	case m.Kind == kindQuestion:
		from.send(message{Kind: kindAnswer, Serial: m.Serial, Cause: fmt.Sprintf("PE %d already left the job", m.Rank)})
	}
}

// censusLull ends a census when no PE has answered for so long. A stopped
// process never will.
const censusLull = time.Second

type census struct {
	begun, ended bool
	awaited      int
	lull         *time.Timer
}

func (c *coordinator) beginCensus() {
	if c.census.begun {
		return
	}
	c.census.begun = true
	for _, m := range c.members {
		m.counted = m.gone
		if !m.gone {
			c.census.awaited++
		}
	}
	c.census.lull = time.AfterFunc(censusLull, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.endCensus()
	})
	c.broadcast(message{Kind: kindCensus})
}

// count takes a PE's part in the census, if one is under way.
func (c *coordinator) count(m *member, status []byte) {
	if !c.census.begun || c.census.ended || m.counted {
		return
	}
	m.counted, m.status = true, status
	c.census.lull.Reset(censusLull)
	c.census.awaited--
	if c.census.awaited == 0 {
		c.endCensus()
	}
}

func (c *coordinator) endCensus() {
	if c.census.ended {
		return
	}
	c.census.ended = true
	c.census.lull.Stop()
	var parts relay.Parts
	for rank, m := range c.members {
		parts.Add(rank, m.status)
	}
	c.broadcast(message{Kind: kindCounted, Parts: parts.List()})
}
