//go:build linux

// Package rtc compiles HIP source at run time, for an AMD or NVIDIA GPU or for
// the CPU, and caches the result. It needs no device.
package rtc

import (
	"bytes"
	"context"
	"debug/elf"
	"embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed include
var includes embed.FS

// Source is a program. It has the fields of hip.Source.
type Source struct {
	Name, Code string
	Headers    map[string]string
	Defines    []string
}

// An Error is a compiler's refusal.
type Error struct {
	Call, Name string
	Code       int
	Log        string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s: %s", e.Call, e.Name, e.Log) }

// A Compiler builds for one kind of device.
type Compiler struct {
	prelude string // the platform's file in include/
	version string // changes whenever the compiler's output might
	options []string
	build   func(context.Context, unit) ([]byte, error)
}

// A unit is all that a compiler is given.
type unit struct {
	name, code string
	headers    map[string]string
	options    []string
}

// The prelude stands in for these headers, which the GPUs' compilers lack.
var standardHeaders = []string{
	"hip/hip_runtime.h", "cstdint", "stdint.h", "cstddef", "stddef.h",
	"cstdio", "stdio.h", "cstring", "string.h", "cmath", "math.h",
}

// Compile returns the program as an ELF file, which the caller must not change. It
// returns as soon as ctx ends.
func (c *Compiler) Compile(ctx context.Context, src Source) ([]byte, error) {
	u := unit{name: src.Name, headers: map[string]string{}, options: c.options}
	if u.name == "" {
		u.name = "kernel.hip"
	}
	for _, name := range standardHeaders {
		u.headers[name] = "\n"
	}
	for name, text := range src.Headers {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("header name %q is not a relative path that stays in its folder", name)
		}
		u.headers[name] = text + "\n"
	}
	for _, name := range []string{c.prelude, "hipx_types.h", "hipx_wide.h", "hipx_runtime.h"} {
		u.headers[name] = include(name)
	}
	// The user's macros come after the prelude, so that they cannot break it.
	u.code = fmt.Sprintf("#include %q\n", c.prelude)
	for _, define := range src.Defines {
		name, value, ok := strings.Cut(define, "=")
		if !ok {
			value = "1"
		}
		u.code += fmt.Sprintf("#define %s %s\n", name, value)
	}
	u.code += fmt.Sprintf("#line 1 %q\n%s\n", u.name, src.Code)
	return cached(ctx, u.key(c.version), func(ctx context.Context) ([]byte, error) { return c.build(ctx, u) })
}

func (u unit) headerNames() []string { return slices.Sorted(maps.Keys(u.headers)) }

func include(name string) string {
	text, err := includes.ReadFile("include/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Symbols lists the kernels of a compiled program in order, and gives the sizes
// of its variables.
func Symbols(image []byte) (kernels []string, variables map[string]uint64, err error) {
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, nil, err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, nil, err
	}
	const cudaEntry = 0x10 // in st_other
	variables = map[string]uint64{}
	for _, symbol := range symbols {
		kind := elf.ST_TYPE(symbol.Info)
		switch {
		case file.Machine == elf.EM_CUDA && kind == elf.STT_FUNC && symbol.Other&cudaEntry != 0:
			kernels = append(kernels, symbol.Name)
		case file.Machine == elf.EM_AMDGPU && strings.HasSuffix(symbol.Name, ".kd"):
			kernels = append(kernels, strings.TrimSuffix(symbol.Name, ".kd"))
		case strings.HasPrefix(symbol.Name, EntryPrefix):
			kernels = append(kernels, strings.TrimPrefix(symbol.Name, EntryPrefix))
		case kind == elf.STT_OBJECT:
			variables[symbol.Name] = symbol.Size
		}
	}
	slices.Sort(kernels)
	return slices.Compact(kernels), variables, nil
}
