//go:build linux

package rtc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// cxxCommand is the command that runs the system's C++ compiler.
type cxxCommand []string

// CPU returns a compiler of shared objects, which load only after [LoadRuntime].
func CPU() (*Compiler, error) {
	command, version, err := findCXX()
	if err != nil {
		return nil, err
	}
	return &Compiler{prelude: "hipx_cpu.h", standIns: cpuStandIns(), version: version, options: cpuOptions, build: command.kernels}, nil
}

// cpuRuntime is loaded once for the process, since it handles signals.
var cpuRuntime struct {
	sync.Mutex
	run uintptr
}

// LoadRuntime loads the library that runs kernels on the CPU, and returns its function hipx_run.
func LoadRuntime(ctx context.Context) (uintptr, error) {
	image, err := Library(ctx, include("runtime.cpp"), nil)
	if err != nil {
		return 0, err
	}
	cpuRuntime.Lock()
	defer cpuRuntime.Unlock()
	if cpuRuntime.run == 0 {
		library, err := dl.Load(image, true)
		if err != nil {
			return 0, err
		}
		cpuRuntime.run = library.Symbol("hipx_run")
	}
	return cpuRuntime.run, nil
}

// Library builds a shared object of plain C++, which may include this package's headers
// beside its own.
func Library(ctx context.Context, code string, headers map[string]string) ([]byte, error) {
	command, version, err := findCXX()
	if err != nil {
		return nil, err
	}
	// The sanitizer's hooks pass their own frames on, to find their callers.
	options := append(slices.Clone(cpuOptions), "-pthread", "-fno-optimize-sibling-calls")
	u := unit{code: code, headers: ownHeaders(), options: options}
	maps.Copy(u.headers, headers)
	return cached(ctx, u.key(version), func(ctx context.Context) ([]byte, error) { return command.run(ctx, u, linkOptions...) })
}

var (
	cpuOptions = []string{
		"-std=c++17", "-O2", "-w", "-fPIC", "-fno-exceptions", "-fno-rtti", "-fno-strict-aliasing",
		"-fstack-clash-protection", "-fno-math-errno", "-U_FORTIFY_SOURCE", privateKernels,
	}
	linkOptions = []string{"-shared", "-Wl,--as-needed,-Bsymbolic,--version-script=exports"}
	// A block has an OS thread to itself. Lines are kept, for the report of a fault.
	kernelOptions = []string{"-D__global__=", "-D__device__=", "-D__shared__=thread_local", "-g1", wrapShared}
)

// wrapShared lets the runtime place __shared__ variables. Only x86-64 finds them by that call.
const wrapShared = "-Wl,--wrap=__tls_get_addr"

// exports hides C++ names: the loader would give all copies of a program one
// instance of an inline function's static variables.
const exports = "{ global: *; local: _Z*; };\n"

// findCXX finds the C++ compiler. Its file's size and time stand for its version, so
// that a cached program starts no process.
func findCXX() (command cxxCommand, version string, err error) {
	names := []string{"c++", "g++", "clang++"}
	var flags []string
	if words := strings.Fields(os.Getenv("CXX")); len(words) > 0 {
		names, flags = words[:1], words[1:]
	}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, "", err
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, "", err
		}
		command = append(cxxCommand{path}, flags...)
		return command, fmt.Sprint(command, info.Size(), info.ModTime().UnixNano(), linkOptions, kernelOptions, exports), nil
	}
	return nil, "", fmt.Errorf("kernels on the CPU need a C++ compiler, and %s was not found: install one, or set CXX",
		strings.Join(names, " or "))
}

// kernels builds a program with an entry for each kernel, or for the one instance.
func (c cxxCommand) kernels(ctx context.Context, u unit) ([]byte, error) {
	return c.withEntries(ctx, u, func(u unit) ([]byte, error) {
		return c.run(ctx, u, slices.Concat(kernelOptions, linkOptions)...)
	})
}

// withEntries preprocesses a unit, adapts it to the CPU and has it built.
func (c cxxCommand) withEntries(ctx context.Context, u unit, build func(unit) ([]byte, error)) ([]byte, error) {
	if u.instance != "" {
		u.code += entry(instanceEntry, u.instance)
	}
	expanded, err := c.run(ctx, u, "-E", "-D__global__=__global__", "-D__device__=__device__", "-D__shared__=__shared__")
	if err != nil {
		return nil, err
	}
	tokens := cxx.Split(string(expanded))
	u.code, u.headers = adapt(string(expanded), tokens), nil
	if u.instance == "" {
		u.code += entries(tokens)
	}
	image, err := build(u)
	if u.instance != "" {
		image = withSymbol(instanceEntry, image)
	}
	return image, err
}

const instanceEntry = entryPrefix + "instance"

// run returns the file that the compiler makes of a unit.
func (c cxxCommand) run(ctx context.Context, u unit, options ...string) ([]byte, error) {
	return c.runOn(ctx, "main.cpp", u, options...)
}

// runOn is run with the name of the file that holds the unit's code.
func (c cxxCommand) runOn(ctx context.Context, input string, u unit, options ...string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "hip-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	files := map[string]string{input: u.code, "exports": exports}
	for name, text := range u.headers {
		files[filepath.Join("include", name)] = text
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return nil, err
		}
	}
	command := exec.CommandContext(ctx, c[0], slices.Concat(c[1:], u.options, options, []string{"-Iinclude", "-fdebug-prefix-map=" + folder + "=.", input, "-o", "output"})...)
	command.Dir, command.Env = folder, append(os.Environ(), "TMPDIR="+folder)
	// The compiler's driver leaves the work to children, which must end with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	log, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, &Error{Call: filepath.Base(c[0]), Name: "hipErrorInvalidSource", Code: exit.ExitCode(), Log: string(bytes.TrimSpace(log))}
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(folder, "output"))
}
