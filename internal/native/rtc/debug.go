//go:build linux

package rtc

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Debug is what a program for the CPU says of its source.
type Debug struct {
	file    *elf.File
	data    *dwarf.Data
	unit    *dwarf.Entry
	files   []*dwarf.LineFile
	sources []string
}

// Debug reads the debugging information of a program for the CPU.
func (p *Program) Debug() (*Debug, error) {
	file, err := elf.NewFile(bytes.NewReader(p.Image))
	if err != nil {
		return nil, err
	}
	d := &Debug{file: file, sources: p.sources}
	if d.data, err = file.DWARF(); err != nil {
		return nil, err
	}
	if d.unit, err = d.data.Reader().Next(); err != nil || d.unit == nil {
		return nil, fmt.Errorf("the program has no lines: %w", err)
	}
	lines, err := d.data.LineReader(d.unit)
	if err != nil || lines == nil {
		return nil, fmt.Errorf("the program has no lines: %w", err)
	}
	d.files = lines.Files()
	return d, nil
}

// A position is a line of a file, by the compiler's name for it.
type position struct {
	file string
	line int64
}

// own returns "app.hip:7" for a line of the user's, and "" for one of a library.
func (p position) own(sources []string) string {
	for _, name := range sources {
		if path.Clean(name) == path.Clean(p.file) && p.line > 0 {
			return fmt.Sprintf("%s:%d", name, p.line)
		}
	}
	return ""
}

// Line returns the innermost line that is in one of the user's files, or "". The offsets count from
// where the program is loaded. They are that of an instruction, and then of the calls that led to it.
func (d *Debug) Line(offsets []uint64) string {
	for _, offset := range offsets {
		for _, p := range d.positions(offset) {
			if line := p.own(d.sources); line != "" {
				return line
			}
		}
	}
	return ""
}

// positions returns the line of an instruction, and then those of the inlined calls around it.
func (d *Debug) positions(offset uint64) []position {
	var all []position
	for entry := range d.entries {
		if entry.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		ranges, _ := d.data.Ranges(entry) // with none, it covers nothing
		if slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= offset && offset < r[1] }) {
			all = append(all, d.position(entry, dwarf.AttrCallFile, dwarf.AttrCallLine))
		}
	}
	// SeekPC would need the sequences in order, and inline functions each have their own.
	lines, _ := d.data.LineReader(d.unit) // Debug has read them once
	var row, next dwarf.LineEntry
	for ; lines.Next(&next) == nil; row = next {
		if row.File != nil && !row.EndSequence && row.Address <= offset && offset < next.Address {
			all = append(all, position{row.File.Name, int64(row.Line)})
			break
		}
	}
	slices.Reverse(all)
	return all
}

func (d *Debug) entries(yield func(*dwarf.Entry) bool) {
	for r := d.data.Reader(); ; {
		if entry, err := r.Next(); err != nil || entry == nil || !yield(entry) {
			return
		}
	}
}

func (d *Debug) position(entry *dwarf.Entry, file, line dwarf.Attr) position {
	index, _ := d.attribute(entry, file).(int64)
	number, _ := d.attribute(entry, line).(int64)
	if index < 0 || int(index) >= len(d.files) || d.files[index] == nil {
		return position{}
	}
	return position{d.files[index].Name, number}
}

// attribute also looks in the declaration that an entry completes.
func (d *Debug) attribute(entry *dwarf.Entry, name dwarf.Attr) any {
	if value := entry.Val(name); value != nil {
		return value
	}
	for _, link := range []dwarf.Attr{dwarf.AttrSpecification, dwarf.AttrAbstractOrigin} {
		if other := d.follow(entry.Val(link)); other != nil {
			return d.attribute(other, name)
		}
	}
	return nil
}

// follow returns the entry that an attribute's value refers to, or nil.
func (d *Debug) follow(value any) *dwarf.Entry {
	offset, ok := value.(dwarf.Offset)
	if !ok {
		return nil
	}
	r := d.data.Reader()
	r.Seek(offset)
	entry, _ := r.Next() // nil if it cannot be read
	return entry
}

// Anchor is a __shared__ variable of each sanitized program, whose address hipx_find_anchor returns.
const Anchor = "hipx_anchor"

// A Declared is a variable that lies outside the stacks.
type Declared struct {
	Symbol       string
	Shared       bool   // Offset is then among the __shared__ variables, and else from the program's start
	Offset, Size uint64 // in bytes
	// These are set for the user's own variables. A reference is none: the compiler binds it.
	Name, Line  string
	ElementSize uint64
}

// Declared returns the user's variables, and the thread-local ones that the compiler has added, with [Anchor].
// It needs a program of [SanitizingCPU].
func (d *Debug) Declared() ([]Declared, error) {
	symbols, err := d.file.Symbols()
	if err != nil {
		return nil, err
	}
	entries := d.variables()
	var all []Declared
	for _, s := range symbols {
		kind := elf.ST_TYPE(s.Info)
		if kind != elf.STT_TLS && kind != elf.STT_OBJECT || s.Size == 0 || s.Section == elf.SHN_UNDEF {
			continue
		}
		v := Declared{Symbol: s.Name, Shared: kind == elf.STT_TLS, Offset: s.Value, Size: s.Size}
		if entry := entries[location{v.Shared, v.Offset}]; entry != nil && !strings.HasPrefix(s.Name, "_ZGV") && s.Name != Anchor {
			v.Line = d.position(entry, dwarf.AttrDeclFile, dwarf.AttrDeclLine).own(d.sources)
			if v.Line == "" { // a library's, which the user's code has no way to
				continue
			}
			if v.ElementSize = d.elementSize(entry); v.ElementSize != 0 {
				v.Name, _ = d.attribute(entry, dwarf.AttrName).(string)
			}
		}
		if v.Shared || v.Name != "" {
			all = append(all, v)
		}
	}
	return all, nil
}

type location struct {
	shared bool
	offset uint64
}

func (d *Debug) variables() map[location]*dwarf.Entry {
	const opAddress, opConstant = 0x03, 0x0e // the offset of a thread-local variable is a constant
	all := map[location]*dwarf.Entry{}
	for entry := range d.entries {
		code, _ := entry.Val(dwarf.AttrLocation).([]byte)
		if entry.Tag != dwarf.TagVariable || entry.Val(dwarf.AttrArtificial) != nil {
			continue
		}
		if len(code) == 9 && code[0] == opAddress || len(code) == 10 && code[0] == opConstant {
			all[location{code[0] == opConstant, binary.LittleEndian.Uint64(code[1:])}] = entry
		}
	}
	return all
}

// elementSize returns the size of a variable, or of its innermost elements. It is 0 for a reference.
func (d *Debug) elementSize(entry *dwarf.Entry) uint64 {
	for entry = d.follow(d.attribute(entry, dwarf.AttrType)); entry != nil; entry = d.follow(entry.Val(dwarf.AttrType)) {
		size, sized := entry.Val(dwarf.AttrByteSize).(int64)
		switch {
		case entry.Tag == dwarf.TagReferenceType:
			return 0
		case entry.Tag == dwarf.TagPointerType:
			return 8
		case sized && entry.Tag != dwarf.TagArrayType:
			return uint64(size)
		}
	}
	return 1
}
