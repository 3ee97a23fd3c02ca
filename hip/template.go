//go:build linux

package hip

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// A part is one loaded build of a module's source. The first has its plain kernels,
// and each instance of a template is another, since a loaded build cannot grow.
type part struct {
	program   program
	variables map[string]rtc.Variable
}

// A kernel is a symbol in a part.
type kernel struct {
	*part
	symbol string
}

// onGPUs has the open modules that were compiled for a GPU.
var onGPUs registry[*Module, struct{}]

// instantiating is held while an instance is loaded for all the modules that may want it.
var instantiating sync.Mutex

// find returns a kernel by its whole name, or by the end of it if that fits only one
// plain kernel.
func (m *Module) find(name string) (kernel, error) {
	if k, ok := m.lookUp(name); ok {
		return k, nil
	}
	if strings.Contains(name, "<") {
		if err := m.instantiate(name); err != nil {
			return kernel{}, err
		}
		k, _ := m.lookUp(name)
		return k, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	names := slices.Sorted(maps.Keys(m.kernels))
	fitting := slices.DeleteFunc(slices.Clone(names), func(whole string) bool {
		return strings.Contains(whole, "<") || !strings.HasSuffix("::"+whole, "::"+strings.TrimPrefix(name, "::"))
	})
	if len(fitting) == 1 {
		return m.kernels[fitting[0]], nil
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return kernel{}, failure(notFound, "no kernel %q; the module has: %s (launch a template as name<int>; an overloaded kernel cannot be launched)",
		name, strings.Join(names, ", "))
}

func (m *Module) lookUp(name string) (kernel, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	k, ok := m.kernels[name]
	return k, ok
}

// instantiate builds and loads an instance of a template. Loading can wait for every
// kernel that the process runs on the GPU, and those of this instance may wait for
// each other. So it is loaded at once for every module there with the same source.
func (m *Module) instantiate(name string) error {
	built, err := m.compiler.Instantiate(context.Background(), m.source, name)
	if err != nil {
		return err
	}
	instantiating.Lock()
	defer instantiating.Unlock()
	for _, twin := range onGPUs.keys() {
		if twin != m && twin.device.ID() == m.device.ID() && reflect.DeepEqual(twin.source, m.source) && twin.life.enter("module") == nil {
			_ = twin.add(built) // it will try again, and report, if it launches the instance
			twin.life.leave()
		}
	}
	return m.add(built)
}

// add loads a build, unless the module has its kernels already.
func (m *Module) add(built *rtc.Program) error {
	for name := range built.Kernels {
		if _, ok := m.lookUp(name); ok {
			return nil
		}
	}
	loaded, err := m.device.platform.load(built)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p := &part{loaded, built.Variables}
	for name, data := range m.globals {
		if err := p.setGlobal(name, data); err != nil {
			return errors.Join(err, loaded.close())
		}
	}
	for name, v := range p.variables {
		if v.Mutable && m.holders[name] == nil {
			m.holders[name] = p
		}
	}
	for name, symbol := range built.Kernels {
		m.kernels[name] = kernel{p, symbol}
	}
	m.parts = append(m.parts, p)
	return nil
}

func (p *part) setGlobal(name string, data []byte) error {
	if _, ok := p.variables[name]; !ok { // the compiler may drop what it does not use
		return nil
	}
	return p.program.setGlobal(name, data)
}

// handOver queues the copies by which a part gets the variables from those that last ran.
func (m *Module) handOver(q queue, to *part) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.parts) == 1 {
		return nil
	}
	for name, from := range m.holders {
		v, ok := to.variables[name]
		if !ok || !v.Mutable || from == to {
			continue
		}
		dst, src := to.program.locate(name), from.program.locate(name)
		if dst != 0 && src != 0 && v.Size > 0 && v.Size == from.variables[name].Size {
			if err := q.copy(dst, src, v.Size); err != nil {
				return err
			}
		}
		m.holders[name] = to
	}
	return nil
}
