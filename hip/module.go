//go:build linux

package hip

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// Source is a HIP program. An include in quotes is first looked for from the folder
// of its own file, so "app/main.hip" finds the header "util.h" as "../util.h".
type Source struct {
	Name, Code string            // Name stands for the file in messages
	Headers    map[string]string // the text of each name that Code may include
	Defines    []string          // macros, such as "A=1"
}

// A Module is a program that is loaded on a device.
type Module struct {
	device   *Device
	compiler *rtc.Compiler
	source   rtc.Source
	life     lifetime

	mu      sync.Mutex
	parts   []*part
	kernels map[string]kernel // by name
	globals map[string][]byte // what SetGlobal wrote, for parts that are loaded later
	holders map[string]*part  // who has the latest value of each variable that kernels may write
}

// Compile builds a program, or finds it in the cache in memory or under
// [os.UserCacheDir], and loads all its kernels. Each module has its own copy of
// the program's variables.
func (d *Device) Compile(src Source) (*Module, error) {
	return d.CompileContext(context.Background(), src)
}

// CompileContext is Compile, but returns when ctx ends. The CPU's compiler is then
// killed. A GPU's compiler cannot be stopped, and finishes in the background.
func (d *Device) CompileContext(ctx context.Context, src Source) (*Module, error) {
	src.Headers, src.Defines = maps.Clone(src.Headers), slices.Clone(src.Defines) // a template may need them later
	m := &Module{device: d, source: rtc.Source(src), kernels: map[string]kernel{}, globals: map[string][]byte{}, holders: map[string]*part{}}
	err := d.do("Compile", func() (err error) {
		if ctx == nil {
			return failure(invalidValue, "the context is nil")
		}
		if m.compiler, err = d.platform.compiler(); err != nil {
			return failure(notSupported, "%v", err)
		}
		built, err := d.platform.compile(ctx, m.compiler, m.source)
		if err != nil {
			return err
		}
		if err := m.add(built); err != nil {
			return err
		}
		d.modules.add(m, struct{}{})
		if d.Platform() != "cpu" {
			onGPUs.add(m, struct{}{})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// SetGlobal sets the whole of a variable, and waits until that is done. Define
// the variable as __constant__ or __device__, with C linkage:
//
//	extern "C" { __constant__ int limit; }
func (m *Module) SetGlobal(name string, data []byte) error {
	return m.do("SetGlobal", func() error {
		m.mu.Lock()
		defer m.mu.Unlock()
		v, ok := m.parts[0].variables[name]
		if !ok {
			return failure(notFound, "no variable %q", name)
		}
		if v.Size != uint64(len(data)) {
			return failure(invalidValue, "variable %s has %d bytes, not %d", name, v.Size, len(data))
		}
		for _, p := range m.parts {
			if err := p.setGlobal(name, data); err != nil {
				return err
			}
		}
		m.globals[name] = slices.Clone(data)
		return nil
	})
}

// A Dim is the extent of a grid in blocks, or of a block in threads. 0 means 1.
type Dim struct{ X, Y, Z int }

// Launch queues a kernel on a stream. Its name may leave out namespaces where that
// fits only one. An instance of a template is named as "app::scale<float, 4>", with all
// its namespaces; its first launch compiles and loads it.
//
// An argument is a number of fixed size, a bool, a [Pointer], a struct or array of
// arguments, which is laid out as in C++, or a value with the method
//
//	KernelArg() []byte
//
// Inside a struct, such a value is aligned to its size, up to 8, unless it also has
// the method KernelAlign() int. Give it a named field: a struct that embeds it has its
// method, and so passes none of its other fields.
//
// The arguments' count and sizes are checked, except on AMD and before CUDA 12.4. One
// more argument may be a [SharedMemory].
func (m *Module) Launch(s *Stream, kernel string, grid, block Dim, args ...any) error {
	return m.do("Launch", func() error {
		if s == nil || s.device != m.device {
			return failure(invalidHandle, "the stream does not belong to the module's device")
		}
		if err := s.life.enter("stream"); err != nil {
			return err
		}
		defer s.life.leave()
		return m.launch(s.queue, kernel, grid, block, args)
	})
}

func (m *Module) launch(q queue, name string, grid, block Dim, args []any) error {
	k, err := m.find(name)
	if err != nil {
		return err
	}
	packed, err := pack(name, args)
	if err != nil {
		return err
	}
	s, err := newShape(grid, block, packed.shared)
	if err != nil {
		return err
	}
	if sizes, known := k.program.parameters(k.symbol); known {
		if err := packed.match(name, sizes); err != nil {
			return err
		}
	}
	if err := m.handOver(q, k.part); err != nil {
		return err
	}
	if err := k.program.launch(q, k.symbol, name, s, packed); err != nil || !m.device.options.SyncCheck {
		return err
	}
	return q.wait()
}

// newShape holds all platforms to the same limits.
func newShape(grid, block Dim, shared SharedMemory) (shape, error) {
	const maxThreads, maxShared = 1024, 256 << 10 // a GPU may allow less shared memory
	limits := [...]int{math.MaxInt32, math.MaxUint16, math.MaxUint16, maxThreads, maxThreads, 64}
	var s shape
	for i, n := range [...]int{grid.X, grid.Y, grid.Z, block.X, block.Y, block.Z} {
		if n < 0 || n > limits[i] {
			return s, failure(invalidConfiguration, "%s.%c is %d, and must be from 0 to %d",
				[]string{"grid", "block"}[i/3], "XYZ"[i%3], n, limits[i])
		}
		s[i] = uint32(max(n, 1))
	}
	if threads := s[3] * s[4] * s[5]; threads > maxThreads {
		return s, failure(invalidConfiguration, "a block has at most %d threads, not %d", maxThreads, threads)
	}
	if shared < 0 || shared > maxShared {
		return s, failure(invalidConfiguration, "a block has from 0 to %d bytes of dynamic shared memory, not %d", maxShared, shared)
	}
	s[6] = uint32(shared)
	return s, nil
}

// Close unloads the module once its kernels have ended. A second call does nothing.
func (m *Module) Close() error {
	if m == nil || m.device == nil {
		return unmade("Close", "module", "Compile")
	}
	d := m.device
	if d.life.enter("device") != nil {
		return nil // closing the device closes its modules
	}
	defer d.life.leave()
	d.modules.take(m)
	return d.check("Close", m.close())
}

func (m *Module) close() error {
	if !m.life.end() {
		return nil
	}
	onGPUs.take(m)
	for _, p := range m.parts { // one part's variables may still be copied to another
		p.program.wait()
	}
	var errs []error
	for _, p := range m.parts {
		errs = append(errs, p.program.close())
	}
	return errors.Join(errs...)
}

// do runs a call while the module is open, and checks it.
func (m *Module) do(method string, call func() error) error {
	if m == nil || m.device == nil {
		return unmade(method, "module", "Compile")
	}
	if err := m.life.enter("module"); err != nil {
		return m.device.check(method, err)
	}
	defer m.life.leave()
	return m.device.check(method, call())
}
