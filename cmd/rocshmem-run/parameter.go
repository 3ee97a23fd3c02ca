//go:build linux

package main

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed parameters.hip
var probe string

// A class is a kind of C++ type. The numbers are those of parameters.hip.
type class int32

const (
	other class = iota
	signed
	unsigned
	floating
	boolean
	team
	pointer
	void
)

// A scalar is the type of a number, or of a buffer's elements.
type scalar struct {
	class class
	size  int
}

// A parameter is one of a kernel's. Of a pointer, the scalar is what it points to.
type parameter struct {
	name   string // "argument 2" for one that has none
	class  class
	scalar scalar
}

func (p parameter) String() string {
	kind := map[class]string{
		other: "a struct", signed: "an integer", unsigned: "an integer", floating: "a number", boolean: "a bool",
		team: "a team", pointer: "a buffer",
	}[p.class]
	if p.class == pointer {
		return kind + " for " + p.name
	}
	return kind
}

func signature(parameters []parameter) string {
	names := make([]string, len(parameters))
	for i, p := range parameters {
		names[i] = p.String()
	}
	switch len(names) {
	case 0:
		return "no arguments"
	case 1:
		return "1 argument (" + names[0] + ")"
	}
	return fmt.Sprintf("%d arguments (%s)", len(names), strings.Join(names, ", "))
}

// compile builds a source, and asks the compiler for the parameters of a kernel in it. So the
// command line needs no types, and cannot pass the bits of an integer for a float.
func compile(pe *shmem.PE, source hip.Source, kernel string) (*shmem.Program, []parameter, error) {
	if strings.ContainsAny(kernel, ";{}#\"\\\n") {
		return nil, nil, fmt.Errorf("%q is not the name of a kernel", kernel)
	}
	probed := source
	probed.Code += "\n\n#line 1 \"rocshmem-run\"\ntypedef decltype(&" + kernel + ") rocshmem_run_kernel;\n"
	for _, t := range cxx.Split(probe) { // the user may have a macro such as T
		if t.IsWord() && unicode.IsLetter(rune(t.Text[0])) && !strings.HasPrefix(t.Text, "RS_") {
			probed.Code += "#undef " + t.Text + "\n"
		}
	}
	probed.Code += probe
	program, err := pe.CompileSource(probed)
	if err != nil {
		return nil, nil, explain(pe, source, kernel)
	}
	const maxParameters = 4096 // which is how many bytes they may have
	answer, err := shmem.Alloc[int32](pe, 1+3*maxParameters)
	if err != nil {
		return nil, nil, err
	}
	if err := program.Launch("rocshmem_run_parameters", hip.Dim{}, hip.Dim{}, answer); err != nil {
		return nil, nil, err
	}
	if err := pe.Synchronize(); err != nil {
		return nil, nil, err
	}
	numbers := make([]int32, answer.Len())
	if err := answer.Get(pe.Rank(), 0, numbers); err != nil {
		return nil, nil, err
	}
	var parameters []parameter
	names := findKernels(source).of(kernel)
	for i := range int(numbers[0]) {
		name, p := fmt.Sprint("argument ", i+1), numbers[1+3*i:]
		if len(names) == int(numbers[0]) && names[i] != "" {
			name = names[i]
		}
		parameters = append(parameters, parameter{name, class(p[0]), scalar{class(p[1]), int(p[2])}})
	}
	return program, parameters, nil
}

// explain says why a source did not compile with the probe of a kernel.
func explain(pe *shmem.PE, source hip.Source, kernel string) error {
	if _, err := pe.CompileSource(source); err != nil {
		if cxx.Split(source.Code).Defined()["main"] {
			return errors.New(plain(err).Error() + "\nhost code is not run: put it in #ifndef KERNELS_ONLY, and give -D KERNELS_ONLY")
		}
		return err
	}
	err := fmt.Errorf("%s has no one kernel %s; give its name with all its namespaces, and any template's arguments", source.Name, kernel)
	if all := findKernels(source); len(all) > 0 {
		return fmt.Errorf("%w\nit has: %s", err, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
	}
	return err
}
