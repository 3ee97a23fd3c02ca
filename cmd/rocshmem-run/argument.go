//go:build linux

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/shmem"
)

// types are those that a buffer may be given.
var types = map[string]scalar{
	"char": {signed, 1}, "short": {signed, 2}, "int": {signed, 4}, "long": {signed, 8},
	"uchar": {unsigned, 1}, "ushort": {unsigned, 2}, "uint": {unsigned, 4}, "ulong": {unsigned, 8},
	"int8": {signed, 1}, "int16": {signed, 2}, "int32": {signed, 4}, "int64": {signed, 8},
	"uint8": {unsigned, 1}, "uint16": {unsigned, 2}, "uint32": {unsigned, 4}, "uint64": {unsigned, 8},
	"float": {floating, 4}, "double": {floating, 8}, "bool": {boolean, 1}, "size": {unsigned, 8},
}

// parse returns the bits of a value.
func (s scalar) parse(text string) (bits uint64, err error) {
	switch s.class {
	case signed:
		var n int64
		n, err = strconv.ParseInt(text, 0, 8*s.size)
		bits = uint64(n)
	case floating:
		var x float64
		if x, err = strconv.ParseFloat(text, 8*s.size); s.size == 4 {
			bits = uint64(math.Float32bits(float32(x)))
		} else {
			bits = math.Float64bits(x)
		}
	case boolean:
		var set bool
		if set, err = strconv.ParseBool(text); set {
			bits = 1
		}
	default:
		bits, err = strconv.ParseUint(text, 0, 8*s.size)
	}
	if err != nil {
		return 0, fmt.Errorf("%q is not %v", text, s)
	}
	return bits, nil
}

func (s scalar) format(bits uint64) string {
	switch spare := 64 - 8*s.size; {
	case s.class == signed:
		return fmt.Sprint(int64(bits) << spare >> spare)
	case s.class == floating && s.size == 4:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	case s.class == floating:
		return fmt.Sprint(math.Float64frombits(bits))
	}
	return fmt.Sprint(bits)
}

func (s scalar) String() string {
	if s.class == boolean {
		return "true or false"
	}
	names := map[class]string{signed: "a signed integer", unsigned: "an unsigned integer", floating: "a floating-point number"}
	return fmt.Sprintf("%s of %d bits", names[s.class], 8*s.size)
}

// number is an argument as its bytes.
type number []byte

func (n number) KernelArg() []byte { return n }

// newArgument makes what a word of the command line stands for. It is collective.
func newArgument(pe *shmem.PE, p parameter, text string) (any, error) {
	switch p.class {
	case pointer:
		return newBuffer(pe, p.name, p.scalar, text)
	case team:
		if text != "team" {
			return nil, errors.New(`the kernel takes a team here; write "team"`)
		}
		return pe.World(), nil
	case other:
		return nil, errors.New("the kernel takes a struct here; add a kernel that takes its members, and calls a __device__ function")
	}
	if text == "rank" {
		text = strconv.Itoa(pe.Rank())
	}
	bits, err := p.scalar.parse(text)
	return number(binary.LittleEndian.AppendUint64(nil, bits)[:p.scalar.size]), err
}

// A buffer is the argument for a pointer.
type buffer interface {
	KernelArg() []byte
	text() (string, error)
}

var bufferSyntax = regexp.MustCompile(`^(\w*?)(?:_t)?\[(\d{1,15})\](?:=(.+))?$`)

func newBuffer(pe *shmem.PE, name string, pointee scalar, text string) (buffer, error) {
	parts := bufferSyntax.FindStringSubmatch(text)
	if parts == nil {
		return nil, errors.New("the kernel takes a pointer here; give a buffer, such as [64] or [64]=1,2,3")
	}
	count, _ := strconv.Atoi(parts[2]) // the syntax allows only what fits
	element, named := types[parts[1]]
	switch {
	case parts[1] != "" && !named:
		return nil, fmt.Errorf("unknown type; want one of %s", strings.Join(slices.Sorted(maps.Keys(types)), ", "))
	case named && pointee.class != void && pointee.class != other && element != pointee:
		return nil, fmt.Errorf("each element that the kernel takes is %v; leave the type out", pointee)
	case named:
	case pointee.class == void:
		return nil, errors.New("the kernel takes a void *; give a type, as in char[64]")
	case pointee.class == other && parts[3] != "":
		return nil, errors.New("to fill structs or vectors, give the type and number of all their members, as in float[64]=index")
	case pointee.class == other || pointee.class == team:
		element, count = types["uchar"], min(count, math.MaxInt/pointee.size)*pointee.size
	default:
		element = pointee
	}
	var values []string
	if parts[3] != "" {
		values = strings.Split(parts[3], ",")
	}
	if len(values) > count {
		return nil, fmt.Errorf("%d values do not fit in %d elements", len(values), count)
	}
	allocate := map[int]func(*shmem.PE, string, scalar, int, []string) (buffer, error){
		1: fill[uint8], 2: fill[uint16], 4: fill[uint32], 8: fill[uint64],
	}
	return allocate[element.size](pe, name, element, count, values)
}

type word interface {
	uint8 | uint16 | uint32 | uint64
}

// words holds the bits of a buffer's elements.
type words[T word] struct {
	shmem.Buffer[T]
	element scalar
	rank    int
}

func fill[T word](pe *shmem.PE, name string, element scalar, count int, values []string) (buffer, error) {
	b, err := shmem.AllocNamed[T](pe, name, count)
	if err != nil || values == nil {
		return words[T]{b, element, pe.Rank()}, err
	}
	data := make([]T, count)
	for i := range data {
		text := values[i%len(values)]
		switch text {
		case "rank":
			text = strconv.Itoa(pe.Rank())
		case "index":
			text = strconv.Itoa(i)
		}
		bits, err := element.parse(text)
		if err != nil {
			return nil, err
		}
		data[i] = T(bits)
	}
	return words[T]{b, element, pe.Rank()}, b.Put(pe.Rank(), 0, data)
}

func (w words[T]) text() (string, error) {
	data := make([]T, w.Len())
	err := w.Get(w.rank, 0, data)
	texts := make([]string, len(data))
	for i, bits := range data {
		texts[i] = w.element.format(uint64(bits))
	}
	return strings.Join(texts, " "), err
}
