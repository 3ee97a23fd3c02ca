//go:build linux

package shmem

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// Program is HIP source, compiled for one PE. It lasts until the PE is closed.
type Program struct {
	pe     *PE
	module *hip.Module
	stream *hip.Stream
}

// Compile builds source, which has <rocshmem/rocshmem.hpp> included before it. Name
// stands for it in errors.
//
// It is collective, because loading code can wait for every running kernel of the
// GPU, and one of those could be waiting for this PE.
func (pe *PE) Compile(name, source string) (*Program, error) {
	return pe.CompileSource(hip.Source{Name: name, Code: source})
}

// CompileSource is [PE.Compile] for a program with headers or macros of its own.
func (pe *PE) CompileSource(source hip.Source) (*Program, error) {
	if err := pe.healthy("compile"); err != nil {
		return nil, err
	}
	program, err := pe.compile(source, pe.kernels.state)
	if err = pe.world.agree("compile", err); err != nil {
		return nil, err
	}
	return program, nil
}

func (pe *PE) compile(source hip.Source, state kernel.State) (*Program, error) {
	module, err := pe.device.CompileContext(pe.running, kernel.Build(source, state))
	if err != nil {
		return nil, err
	}
	pe.cleanup.Push(module.Close)
	state.Site = site.File(source.Name)
	if state.Log.Capacity > 0 {
		if err := pe.events.Load().forProgram(source, module, &state.Log); err != nil {
			return nil, err
		}
	}
	if err := module.SetGlobal(kernel.StateName, state.Bytes()); err != nil {
		return nil, err
	}
	return &Program{pe, module, pe.kernels.stream}, nil
}

// On returns p with its launches on a stream, which is from the NewStream of the
// PE's [PE.Device]. Kernels on different streams may run at once. [PE.Synchronize]
// waits for them all, and only it completes their operations and reports their errors.
func (p *Program) On(stream *hip.Stream) *Program {
	if p == nil {
		return nil
	}
	return &Program{p.pe, p.module, stream}
}

// ownProgram compiles one of the runtime's kernels, unless it has before. That takes
// no barrier of the world: a team calls it, and the kernel waits for no other PE.
func (pe *PE) ownProgram(name, typ, operator string, code func(typ, operator string) string) (*Program, error) {
	k, id := &pe.kernels, [3]string{name, typ, operator}
	if k.own[id] == nil {
		state := k.state
		state.Log, state.Queue = kernel.Log{Count: state.Log.Count}, kernel.Queue{}
		program, err := pe.compile(hip.Source{Name: name, Code: code(typ, operator)}, state)
		if err != nil {
			return nil, err
		}
		if k.own == nil {
			k.own = map[[3]string]*Program{}
		}
		k.own[id] = program
	}
	return k.own[id], nil
}

// Launch starts a kernel after those that were launched on its stream before, and does not wait
// for it. If one of those fails, it does nothing.
// The arguments are those of [hip.Module.Launch], buffers and teams.
func (p *Program) Launch(name string, grid, block hip.Dim, args ...any) error {
	if p == nil || p.pe == nil {
		return fmt.Errorf("launch: %w: the program is not from Compile", ErrArgument)
	}
	pe := p.pe
	if err := pe.healthy("launch"); err != nil {
		return err
	}
	for i, arg := range args {
		if err := pe.checkArgument(arg); err != nil {
			return fmt.Errorf("launch of %s: argument %d: %w", name, i+1, err)
		}
	}
	if pe.traced {
		pe.logAt(config.LevelAPI, "launch", "kernel", name, "grid", grid, "block", block)
	}
	pe.monitor()
	pe.events.Load().launch(name, grid, block)
	if pe.queue != nil {
		pe.queue.Wake()
	}
	err := p.module.Launch(p.stream, name, grid, block, args...)
	pe.kernels.launches.Add(1)
	if err == nil {
		pe.kernels.launched(name, p.stream)
	}
	if err == nil && pe.cfg.HIP.SyncCheck {
		return pe.Synchronize()
	}
	if err != nil {
		if _, fault := pe.kernels.done(); fault != nil { // not just a bad argument
			if found := pe.findings(); found != nil {
				return found
			}
			return pe.watch.Fail(err)
		}
	}
	return err
}

// checkArgument refuses a buffer that the kernel must not use, in a struct too.
func (pe *PE) checkArgument(arg any) error {
	v := reflect.ValueOf(arg)
	if buffer, ok := arg.(interface{ usableBy(*PE) error }); ok {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			return fmt.Errorf("%w: a nil pointer to a buffer", ErrArgument)
		}
		return buffer.usableBy(pe)
	}
	var errs []error
	check := func(member reflect.Value) {
		if member.CanInterface() && slices.Contains(holdsBuffers, member.Kind()) {
			errs = append(errs, pe.checkArgument(member.Interface()))
		}
	}
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			check(v.Field(i))
		}
	} else if v.Kind() == reflect.Array && slices.Contains(holdsBuffers, v.Type().Elem().Kind()) {
		for i := range v.Len() {
			check(v.Index(i))
		}
	}
	return errors.Join(errs...)
}

// holdsBuffers spares numbers a closer look.
var holdsBuffers = []reflect.Kind{reflect.Struct, reflect.Array, reflect.Pointer, reflect.Interface}

// reportGrace lets a kernel's own wait time out before the host speaks of the kernel.
const reportGrace = 2 * time.Second

// warnOfKernels says all that is known of a kernel which computes or spins for long.
func (pe *PE) warnOfKernels() {
	if name := pe.kernels.latest.Load(); name != nil && pe.watch.Err() == nil {
		pe.log.Error("a kernel has run for longer than ROCSHMEM_WAIT_TIMEOUT; if it spins in a loop of its own, "+
			"call rocshmem_TYPE_wait_until instead, which says what it awaited", "last_launched", *name)
	}
}

// Synchronize waits for the PE's kernels and completes their operations, and returns
// what went wrong in them. A kernel may compute for any time; it is its waits that time out.
func (pe *PE) Synchronize() error {
	if !pe.started() || errors.Is(pe.watch.Err(), errClosed) {
		return pe.healthy("synchronize")
	}
	_ = pe.main.flush() // a kernel may await what the host has put; a failure shows below
	done, err := pe.awaitKernels()
	if found := pe.findings(); found != nil { // which is why a kernel stopped, if one has
		pe.kernels.drain(drainLimit)
		return found
	}
	if err != nil {
		return pe.watch.Fail(err)
	}
	pe.pollKernels()
	if pe.queue != nil {
		pe.queue.Settle()
	}
	if pe.watch.Err() == nil {
		if pe.sanitizer != nil {
			pe.sanitizer.CompleteKernels()
		}
		return nil
	}
	// The kernels are stopping. What they awaited says more than the failure alone.
	pe.kernels.drain(drainLimit)
	if err := pe.kernelFailure(); err != nil {
		return pe.quoted(err)
	}
	err = refused("synchronize", pe.watch.Err())
	if name := pe.kernels.latest.Load(); !done && name != nil {
		err = fmt.Errorf("%w; a kernel was still running here, and the last one launched was %s", err, *name)
	}
	return err
}

// awaitKernels reports whether the kernels ended before the job failed.
func (pe *PE) awaitKernels() (bool, error) {
	spin, mayWarn := watch.Spin{Endless: true}, pe.watch.Timeout >= 0
	for {
		done, err := pe.kernels.done()
		if !region.IsGPU(pe.device) { // the kernel needs this core
			spin.Slow()
		}
		if done || err != nil || pe.watch.Pause(&spin) != nil {
			return done, err
		}
		if mayWarn && spin.Rested()-reportGrace > pe.watch.Timeout {
			pe.warnOfKernels()
			mayWarn = false
		}
	}
}
