//go:build linux

package hip

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// Source is a HIP program.
type Source struct {
	Name, Code string            // Name stands for the file in messages
	Headers    map[string]string // the text of each name that Code may include
	Defines    []string          // macros, such as "A=1"
}

// A Module is a program that is loaded on a device.
type Module struct {
	device    *Device
	program   program
	kernels   []string
	variables map[string]uint64
	life      lifetime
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
	m := &Module{device: d}
	err := d.do("Compile", func() error {
		if ctx == nil {
			return failure(invalidValue, "the context is nil")
		}
		image, err := d.platform.compile(ctx, rtc.Source(src))
		if err != nil {
			return err
		}
		if m.kernels, m.variables, err = rtc.Symbols(image); err != nil {
			return err
		}
		if m.program, err = d.platform.load(image, m.kernels); err != nil {
			return err
		}
		d.modules.add(m, struct{}{})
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
		size, ok := m.variables[name]
		if !ok {
			return failure(notFound, "no variable %q", name)
		}
		if size != uint64(len(data)) {
			return failure(invalidValue, "variable %s has %d bytes, not %d", name, size, len(data))
		}
		return m.program.setGlobal(name, data)
	})
}

// A Dim is the extent of a grid in blocks, or of a block in threads. 0 means 1.
type Dim struct{ X, Y, Z int }

// Launch queues a kernel on a stream. An argument is a number of fixed size, a
// bool, a [Pointer], or a value with the method
//
//	KernelArg() []byte
//
// Their count and sizes are checked, except on AMD and before CUDA 12.4.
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

func (m *Module) launch(q queue, kernel string, grid, block Dim, args []any) error {
	if _, ok := slices.BinarySearch(m.kernels, kernel); !ok {
		return failure(notFound, `no extern "C" kernel %q; the module has: %s`, kernel, cmp.Or(strings.Join(m.kernels, ", "), "none"))
	}
	s, err := newShape(grid, block)
	if err != nil {
		return err
	}
	packed, err := pack(kernel, args)
	if err != nil {
		return err
	}
	if sizes, known := m.program.parameters(kernel); known {
		if err := packed.match(kernel, sizes); err != nil {
			return err
		}
	}
	if err := m.program.launch(q, kernel, s, packed); err != nil || !m.device.options.SyncCheck {
		return err
	}
	return q.wait()
}

// newShape holds all platforms to the same limits.
func newShape(grid, block Dim) (shape, error) {
	const maxThreads = 1024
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
	return m.program.close()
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
