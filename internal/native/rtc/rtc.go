//go:build linux

// Package rtc compiles HIP source at run time, for an AMD or NVIDIA GPU or for
// the CPU, and caches the result. It needs no device.
package rtc

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

//go:embed include
var includes embed.FS

// Source is a program. It has the fields of hip.Source.
type Source struct {
	Name, Code string
	Headers    map[string]string
	Defines    []string
}

func (s Source) name() string { return cmp.Or(s.Name, "kernel.hip") }

// ownFiles returns the names of the files that the user wrote. Package shmem adds those under rocshmem/.
func (s Source) ownFiles() []string {
	headers := slices.Sorted(maps.Keys(s.Headers))
	return append(slices.DeleteFunc(headers, func(name string) bool { return strings.HasPrefix(name, "rocshmem/") }), s.name())
}

// An Error is a compiler's refusal.
type Error struct {
	Call, Name string
	Code       int
	Log        string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s: %s", e.Call, e.Name, e.Log) }

// FullBlocks is a macro that asks for kernels which can all be launched with 1,024
// threads in a block, unless their own launch bounds say less. Only NVIDIA's
// compiler needs asking.
const FullBlocks = "HIPX_FULL_BLOCKS"

// privateKernels is the option that lets a launch name a private member of a class. In C++
// the class launches such a kernel itself, but here Go does.
const privateKernels = "-fno-access-control"

// A Compiler builds for one kind of device.
type Compiler struct {
	fullBlocks []string // the options for FullBlocks
	prelude    string   // the platform's file in include/
	standIns   standIns // the text of headers that the compiler lacks, or must not read
	version    string   // changes whenever the compiler's output might
	options    []string
	prepare    func(code string) string // if not nil, applied to each of the user's files
	build      func(context.Context, unit) ([]byte, error)
}

// A unit is all that a compiler is given.
type unit struct {
	name, code string
	instance   string // a template kernel with its arguments, or ""
	headers    map[string]string
	options    []string
}

// Compile builds a program. It returns as soon as ctx ends.
func (c *Compiler) Compile(ctx context.Context, src Source) (*Program, error) {
	image, err := c.compile(ctx, src, "")
	if err != nil {
		return nil, err
	}
	return readProgram(image, src)
}

// Instantiate builds a program whose one kernel is an instance of a template, such
// as "scale<float>".
func (c *Compiler) Instantiate(ctx context.Context, src Source, instance string) (*Program, error) {
	if strings.ContainsAny(instance, ";{}#\"\\\n\x00") {
		return nil, fmt.Errorf("%q is not the name of a kernel with its template's arguments", instance)
	}
	data, err := c.compile(ctx, src, instance)
	if err != nil {
		return nil, err
	}
	symbol, image, _ := bytes.Cut(data, []byte{0})
	p, err := readProgram(bytes.Clone(image), src) // a driver wants it aligned
	if err == nil {
		p.Kernels = map[string]string{instance: string(symbol)}
	}
	return p, err
}

// withSymbol is how the cache keeps an instance.
func withSymbol(symbol string, image []byte) []byte { return append([]byte(symbol+"\x00"), image...) }

func (c *Compiler) compile(ctx context.Context, src Source, instance string) ([]byte, error) {
	u := unit{name: src.name(), instance: instance, headers: map[string]string{}, options: c.options}
	if slices.Contains(src.Defines, FullBlocks) {
		u.options = slices.Concat(c.options, c.fullBlocks)
	}
	for name, text := range c.standIns {
		u.headers[name] = text + "\n"
	}
	prepare := func(name, code string) string {
		code = resolveIncludes(name, strings.TrimPrefix(code, byteOrderMark), src.Headers)
		if c.prepare != nil {
			code = c.prepare(code)
		}
		return code
	}
	for name, text := range src.Headers {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("header name %q is not a relative path that stays in its folder", name)
		}
		u.headers[name] = fmt.Sprintf("#line 1 %q\n%s\n", name, prepare(name, text))
	}
	maps.Copy(u.headers, ownHeaders())
	// The user's macros come after the prelude, so that they cannot break it.
	u.code = fmt.Sprintf("#include %q\n", c.prelude) + giveWay(src) + cxx.Defines(src.Defines)
	u.code += fmt.Sprintf("#line 1 %q\n%s\n", u.name, prepare(u.name, src.Code))
	return cached(ctx, u.key(c.version), func(ctx context.Context) ([]byte, error) { return c.build(ctx, u) })
}

// giveWay removes the prelude's constants that a source declares for itself, as in
// "constexpr double M_PI = 3.14;".
func giveWay(src Source) string {
	own := cxx.Split(src.Code + "\n" + strings.Join(slices.Sorted(maps.Values(src.Headers)), "\n")).Defined()
	limits, undone := cxx.Split(include("hipx_limits.h")), ""
	for i, t := range limits {
		if limits.Text(i-1) == "define" && own[t.Text] {
			undone += "#undef " + t.Text + "\n"
		}
	}
	return undone
}

// A compiler skips a byteOrderMark only at the very start of a file.
const byteOrderMark = "\ufeff"

func (u unit) headerNames() []string { return slices.Sorted(maps.Keys(u.headers)) }

func ownHeaders() map[string]string {
	headers := map[string]string{}
	files, _ := fs.Glob(includes, "include/hipx_*.h") // the pattern is valid
	for _, file := range files {
		headers[path.Base(file)] = include(path.Base(file))
	}
	return headers
}

func include(name string) string {
	text, err := includes.ReadFile("include/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}
