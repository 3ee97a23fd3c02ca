//go:build linux

package bootstrap

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/runtime/relay"
)

// Relay is for package shmem and its backends. Its type is internal, and may change
// in any release. It is nil for a nil or zero Group.
func (g *Group) Relay() relay.Relay {
	if g == nil || g.relay == nil {
		return nil
	}
	return g.relay
}

// groupRelay is a PE's end of [relay.Relay].
type groupRelay struct {
	group   *Group
	counted chan struct{} // closed once census is set
	census  []relay.Part

	mu        sync.Mutex
	answer    func(rank int, question []byte) ([]byte, error)
	describe  func() []byte
	serial    uint64
	questions map[uint64]chan message // those that await an answer
}

func newRelay(g *Group) *groupRelay {
	return &groupRelay{
		group: g, counted: make(chan struct{}), questions: map[uint64]chan message{},
		answer:   func(int, []byte) ([]byte, error) { return nil, errors.New("it takes no questions") },
		describe: func() []byte { return nil },
	}
}

func (r *groupRelay) Share(ctx context.Context, what, audience string, data []byte) ([]relay.Part, error) {
	m, err := r.group.call(ctx, message{Kind: kindShare, What: what, Audience: audience, Data: data})
	return m.Parts, err
}

func (r *groupRelay) OnQuestion(answer func(int, []byte) ([]byte, error)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

func (r *groupRelay) OnCensus(describe func() []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.describe = describe
}

func (r *groupRelay) Ask(ctx context.Context, rank int, question []byte) ([]byte, error) {
	g, answer := r.group, make(chan message, 1)
	r.mu.Lock()
	r.serial++
	serial := r.serial
	r.questions[serial] = answer
	r.mu.Unlock()

	g.send(message{Kind: kindQuestion, Rank: rank, Serial: serial, Data: question})
	select {
	case m := <-answer:
		if m.Cause != "" {
			return nil, errors.New(m.Cause)
		}
		return m.Data, nil
	case <-g.failed:
		return nil, g.Err()
	case <-g.ended:
		return nil, errors.Join(errClosed, g.Err())
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (r *groupRelay) Census() []relay.Part {
	r.group.send(message{Kind: kindCensus})
	select {
	case <-r.counted:
	case <-r.group.ended:
	case <-time.After(censusLull + grace): // the coordinator's own process is stopped
	}
	select {
	case <-r.counted:
		return r.census
	default:
		return nil
	}
}

// receive reports whether m was for the relay. It never blocks.
func (r *groupRelay) receive(m message) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	answer, describe := r.answer, r.describe
	switch m.Kind {
	case kindQuestion:
		go func() {
			reply := message{Kind: kindAnswer, Rank: m.Rank, Serial: m.Serial}
			var err error
			if reply.Data, err = answer(m.Rank, m.Data); err != nil {
				reply.Cause = err.Error()
			}
			r.group.send(reply)
		}()
	case kindAnswer:
		if asker := r.questions[m.Serial]; asker != nil {
			delete(r.questions, m.Serial)
			asker <- m
		}
	case kindCensus:
		go func() { r.group.send(message{Kind: kindStatus, Data: describe()}) }()
	case kindCounted:
		r.census = m.Parts
		close(r.counted)
	default:
		return false
	}
	return true
}
