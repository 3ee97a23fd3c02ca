package shmem

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/backends"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/region"
)

// Context is a stream of host operations that is ordered and completed apart from
// all others. It is for one goroutine at a time. [Buffer.On] selects it.
type Context struct {
	pe      *PE
	near    backends.Context
	closed  bool
	scratch [1]uint64 // for single values, so that no call allocates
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
	c := &Context{pe: pe}
	if last := len(pe.idle) - 1; last >= 0 {
		c.near, pe.idle = pe.idle[last].near, pe.idle[:last]
	} else {
		var err error
		if c.near, err = pe.near.NewContext(fmt.Sprintf("host context %d", len(pe.contexts))); err != nil {
			return nil, err
		}
		pe.undos = append(pe.undos, c.near.Close)
	}
	pe.contexts = append(pe.contexts, c)
	return c, nil
}

// Close completes the context's operations, and returns it to the pool.
func (c *Context) Close() error {
	if c.closed {
		return nil
	}
	if err := c.Quiet(); err != nil {
		return err
	}
	pe := c.pe
	pe.mutex.Lock()
	defer pe.mutex.Unlock()
	c.closed, pe.idle = true, append(pe.idle, c)
	pe.contexts = slices.DeleteFunc(pe.contexts, func(other *Context) bool { return other == c })
	return nil
}

func (c *Context) ready(call string) error {
	if err := c.pe.healthy(call); err != nil || !c.closed {
		return err
	}
	return fmt.Errorf("%s: %w: the context is closed", call, ErrArgument)
}

// Quiet returns when every operation of this context is complete at its target.
func (c *Context) Quiet() error { return c.complete("quiet") }

// Fence makes this context's earlier operations reach a PE before its later ones.
func (c *Context) Fence() error { return c.complete("fence") }

func (c *Context) complete(call string) error {
	if err := c.ready(call); err != nil {
		return err
	}
	if c.pe.traced {
		c.pe.logAt(config.LevelAPI, call)
	}
	return c.quiet()
}

// Quiet is that of the default context.
func (pe *PE) Quiet() error { return pe.main.complete("quiet") }

// Fence is that of the default context.
func (pe *PE) Fence() error { return pe.main.complete("fence") }

// The methods below take checked arguments. A backend's error fails the job.

func (c *Context) route(int) backends.Context { return c.near }

func (c *Context) fatal(err error) error {
	if err != nil {
		return c.pe.watch.Fail(err)
	}
	return nil
}

func (c *Context) quiet() error { return c.fatal(c.near.Quiet()) }

func (c *Context) put(pe int, to backends.Address, src []byte, later bool) error {
	if len(src) == 0 {
		return nil
	}
	return c.fatal(c.route(pe).Put(pe, to, src, later))
}

func (c *Context) get(pe int, from backends.Address, dst []byte, later bool) error {
	if len(dst) == 0 {
		return nil
	}
	return c.fatal(c.route(pe).Get(pe, from, dst, later))
}

func (c *Context) atomic(pe int, at backends.Address, a backends.Atomic) (uint64, error) {
	old, err := c.near.Atomic(pe, at, a)
	return old, c.fatal(err)
}

// single returns value in the context's scratch space.
func single[T Number](c *Context, value T) []T {
	one := region.Values[T](region.Bytes(c.scratch[:]))[:1]
	one[0] = value
	return one
}
