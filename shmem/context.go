//go:build linux

package shmem

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
)

// Context is a stream of host operations that is ordered and completed apart from
// all others. It is for one goroutine at a time. [Buffer.On] selects it.
type Context struct {
	pe      *PE
	near    backend.Context
	far     backend.Stream // nil if every PE is near
	id      int
	closed  bool
	scratch [2]uint64 // for single values and messages, so that no call allocates
	stage   []byte    // nil until it is needed
	sites   site.Cache
}

// NewContext returns a context. A PE has at most ROCSHMEM_MAX_NUM_HOST_CONTEXTS,
// its default one included, so that must be raised from 1. Any goroutine may call it.
func (pe *PE) NewContext() (*Context, error) {
	if err := pe.healthy("new context"); err != nil {
		return nil, err
	}
	pe.mutex.Lock()
	defer pe.mutex.Unlock()
	if most := int(pe.cfg.MaxNumHostContexts); len(pe.contexts) >= most {
		return nil, fmt.Errorf("the pool of host contexts is %w at %d, the default one included; raise ROCSHMEM_MAX_NUM_HOST_CONTEXTS", ErrExhausted, most)
	}
	c := &Context{pe: pe, id: len(pe.contexts)}
	if last := len(pe.idle) - 1; last >= 0 {
		c.near, c.far, c.id, pe.idle = pe.idle[last].near, pe.idle[last].far, pe.idle[last].id, pe.idle[:last]
	} else if err := c.open(fmt.Sprintf("host context %d", c.id)); err != nil {
		return nil, err
	}
	pe.contexts = append(pe.contexts, c)
	return c, nil
}

func (c *Context) open(name string) (err error) {
	pe := c.pe
	if c.near, err = pe.near.NewContext(); err != nil {
		return err
	}
	pe.cleanup.Push(c.near.Close)
	if pe.far == nil {
		return nil
	}
	if c.far, err = pe.far.NewStream(name); err == nil {
		pe.cleanup.Push(c.far.Close)
	}
	return err
}

// Close completes the context's operations, and returns it to the pool. If the job
// has failed, it closes the context all the same, and returns the failure. The PE's
// memory is then freed once the PE and all its contexts are closed.
func (c *Context) Close() error {
	if c == nil || c.pe == nil {
		return c.ready("close")
	}
	if c.closed {
		return nil
	}
	err, pe := c.Quiet(), c.pe
	pe.mutex.Lock()
	c.closed, pe.idle = true, append(pe.idle, c)
	pe.contexts = slices.DeleteFunc(pe.contexts, func(other *Context) bool { return other == c })
	last := pe.lingering && len(pe.contexts) == 1
	pe.mutex.Unlock()
	if last {
		return errors.Join(err, pe.free())
	}
	return err
}

func (c *Context) ready(call string) error {
	if c == nil || c.pe == nil {
		return fmt.Errorf("%s: %w: the context or its PE is nil or zero", call, ErrArgument)
	}
	if err := c.pe.watch.Err(); err != nil {
		return refused(call, err)
	}
	if c.closed {
		return fmt.Errorf("%s: %w: the context is closed", call, ErrArgument)
	}
	return nil
}

// Quiet returns when every operation of this context is complete at its target.
func (c *Context) Quiet() error { return c.complete("quiet", synclog.Quiet) }

// Fence makes this context's earlier operations reach a PE before its later ones.
// It does not wait for them.
func (c *Context) Fence() error { return c.complete("fence", synclog.Fence) }

func (c *Context) complete(call string, kind synclog.Kind) error {
	if err := c.ready(call); err != nil {
		return err
	}
	if c.pe.traced {
		c.pe.logAt(config.LevelAPI, call)
	}
	c.record(kind, 0, 0, 0)
	if kind == synclog.Fence {
		if c.pe.sanitizer != nil {
			c.pe.sanitizer.Fence(c.id)
		}
		return c.fence()
	}
	return c.quiet()
}

// Quiet returns when every operation of the default context is complete at its target.
func (pe *PE) Quiet() error { return pe.context().Quiet() }

// Fence makes the default context's earlier operations reach a PE before its later ones.
func (pe *PE) Fence() error { return pe.context().Fence() }

// context returns the default context, or nil for a nil or zero PE.
func (pe *PE) context() *Context {
	if pe == nil {
		return nil
	}
	return pe.main
}

// The methods below take checked arguments. A backend's error fails the job.

func (c *Context) route(pe int) backend.Context {
	if c.far == nil || c.pe.isNear[pe] {
		return c.near
	}
	return c.far
}

func (c *Context) fatal(err error) error {
	if err != nil {
		return c.pe.watch.Fail(err)
	}
	return nil
}

func (c *Context) quiet() error {
	if c.pe.sanitizer != nil {
		c.pe.sanitizer.Quiet(c.id)
	}
	if err := c.near.Quiet(); err != nil || c.far == nil {
		return c.fatal(err)
	}
	return c.fatal(c.far.Quiet())
}

func (c *Context) fence() error {
	if c.far != nil {
		c.far.Fence()
	}
	return c.fatal(c.near.Quiet())
}

// flush sends what a network may have held back. Call it before waiting for an answer.
func (c *Context) flush() error {
	if c != nil && c.far != nil && c.pe.watch.Err() == nil {
		return c.fatal(c.far.Quiet())
	}
	return nil
}

// start is a put that a network may hold back until the next call that waits.
func (c *Context) start(pe int, to backend.Address, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	return c.fatal(c.route(pe).Put(pe, to, src, true))
}

func (c *Context) put(pe int, to backend.Address, src []byte, later bool) error {
	if len(src) == 0 {
		return nil
	}
	if err := c.route(pe).Put(pe, to, src, later); err != nil || !later {
		return c.fatal(err)
	}
	return c.send()
}

func (c *Context) get(pe int, from backend.Address, dst []byte, later bool) error {
	if len(dst) == 0 {
		return nil
	}
	if err := c.route(pe).Get(pe, from, dst, later); err != nil || !later {
		return c.fatal(err)
	}
	return c.send()
}

// send follows a transfer that completes later, which must be under way meanwhile.
func (c *Context) send() error {
	if c.far == nil {
		return nil
	}
	return c.fatal(c.far.Send())
}

func (c *Context) atomic(pe int, at backend.Address, a backend.Atomic) (uint64, error) {
	way := c.near
	if c.far != nil { // even to a near PE: a NIC's atomics are not atomic with a processor's
		way = c.far
	}
	old, err := way.Atomic(pe, at, a)
	return old, c.fatal(err)
}

// single returns value in the context's scratch space.
func single[T Number](c *Context, value T) []T {
	one := region.Values[T](region.Bytes(c.scratch[:]))[:1]
	one[0] = value
	return one
}
