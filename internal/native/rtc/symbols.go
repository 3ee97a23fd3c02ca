//go:build linux

package rtc

import (
	"bytes"
	"debug/elf"
	"slices"
	"strconv"
	"strings"
)

// A Program is compiled code, and what can be found in it.
type Program struct {
	Image []byte // an ELF file, which must not be changed
	// Kernels has the symbol of each kernel, by its name with any namespaces. It lacks
	// overloaded kernels, and templates. For the CPU, a symbol is that of a hipx_kernel.
	Kernels   map[string]string
	Variables map[string]Variable // by symbol
	// For the CPU: the size of all __shared__ variables together, and that of the loaded program.
	SharedBytes, LoadedBytes uint64

	sources []string // the names of the user's files
}

// A Variable is one of a program's, outside any function or static inside one.
type Variable struct {
	Size, Offset uint64 // Offset is from where the CPU loads the program
	// Mutable says that it is the source's own, and that a kernel may write to it.
	Mutable bool
}

// entryPrefix and a kernel's name, with $ for ::, make the symbol of its hipx_kernel.
const entryPrefix = "hipx_entry_"

func readProgram(image []byte, src Source) (*Program, error) {
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return nil, err
	}
	const cudaEntry = 0x10 // in st_other
	p := &Program{Image: image, Kernels: map[string]string{}, Variables: map[string]Variable{}}
	for _, segment := range file.Progs {
		switch segment.Type {
		case elf.PT_TLS:
			p.SharedBytes = segment.Memsz
		case elf.PT_LOAD:
			p.LoadedBytes = segment.Vaddr + segment.Memsz
		}
	}
	p.sources = src.ownFiles()
	overloaded := map[string]bool{}
	add := func(name, symbol string) {
		overloaded[name] = overloaded[name] || p.Kernels[name] != "" && p.Kernels[name] != symbol
		p.Kernels[name] = symbol
	}
	for _, s := range symbols {
		switch kind := elf.ST_TYPE(s.Info); {
		case file.Machine == elf.EM_CUDA && kind == elf.STT_FUNC && s.Other&cudaEntry != 0:
			add(demangle(s.Name), s.Name)
		case file.Machine == elf.EM_AMDGPU && strings.HasSuffix(s.Name, ".kd"):
			symbol := strings.TrimSuffix(s.Name, ".kd")
			add(demangle(symbol), symbol)
		case strings.HasPrefix(s.Name, entryPrefix):
			add(strings.ReplaceAll(strings.TrimPrefix(s.Name, entryPrefix), "$", "::"), s.Name)
		case kind == elf.STT_OBJECT && int(s.Section) < len(file.Sections):
			p.Variables[s.Name] = Variable{s.Size, s.Value, isMutable(s.Name, file.Sections[s.Section].Name)}
		}
	}
	for name := range p.Kernels {
		if name == "" || overloaded[name] {
			delete(p.Kernels, name)
		}
	}
	return p, nil
}

func isMutable(symbol, section string) bool {
	compilers := []string{"__", "$", "hipx_", "completed."}
	return slices.Contains([]string{".data", ".bss", ".nv.global", ".nv.global.init"}, section) &&
		!slices.ContainsFunc(compilers, func(prefix string) bool { return strings.HasPrefix(symbol, prefix) })
}

// demangle returns the name of a function, with its named namespaces, or "" for an
// instance of a template. It reads as much of the Itanium ABI as that takes.
func demangle(symbol string) string {
	rest, mangled := strings.CutPrefix(symbol, "_Z")
	if !mangled {
		return symbol
	}
	rest, nested := strings.CutPrefix(rest, "N")
	var parts []string
	for more := true; more; more = nested && !strings.HasPrefix(rest, "E") {
		rest = strings.TrimPrefix(rest, "L") // static
		name := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(name)])
		if err != nil || length > len(name) {
			return ""
		}
		name, rest = name[:length], name[length:]
		if !strings.HasPrefix(name, "_GLOBAL__N") {
			parts = append(parts, name)
		}
	}
	if strings.HasPrefix(rest, "I") {
		return ""
	}
	return strings.Join(parts, "::")
}
