//go:build linux

package hip

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// SharedMemory is an argument of a launch that gives each block that many bytes of
// dynamic shared memory, for the kernel's "extern __shared__" array. The kernel has no
// parameter for it.
type SharedMemory int

// arguments holds a kernel's arguments end to end, with no padding between them.
type arguments struct {
	data   []byte
	sizes  []int
	shared SharedMemory
}

type kernelArg interface{ KernelArg() []byte }

func pack(kernel string, args []any) (arguments, error) {
	a := arguments{data: make([]byte, 0, 8*len(args)), sizes: make([]int, 0, len(args))}
	for i, arg := range args {
		start := len(a.data)
		switch arg := arg.(type) {
		case SharedMemory:
			a.shared = arg
			continue
		case kernelArg:
			a.data = append(a.data, arg.KernelArg()...)
		default:
			var err error
			if a.data, _, err = appendValue(a.data, reflect.ValueOf(arg)); err != nil {
				return a, failure(invalidValue, "argument %d of kernel %s has type %T: %v", i+1, kernel, arg, err)
			}
		}
		a.sizes = append(a.sizes, len(a.data)-start)
	}
	return a, nil
}

// appendValue appends a value as C++ lays it out, and returns its alignment too.
func appendValue(data []byte, v reflect.Value) (_ []byte, align int, err error) {
	if v.IsValid() && v.Type().Implements(reflect.TypeFor[kernelArg]()) {
		return appendCustom(data, v)
	}
	var bits uint64
	switch v.Kind() {
	case reflect.Int, reflect.Uint:
		return nil, 0, errors.New("convert it to the parameter's size, such as int32 for int, or int64 for long")
	case reflect.Struct, reflect.Array:
		return appendMembers(data, v)
	case reflect.Complex64:
		data, err = binary.Append(data, binary.NativeEndian, complex64(v.Complex()))
		return data, 8, err // as float2 and double2 are aligned
	case reflect.Complex128:
		data, err = binary.Append(data, binary.NativeEndian, v.Complex())
		return data, 16, err
	case reflect.Bool:
		if v.Bool() {
			bits = 1
		}
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		bits = uint64(v.Int())
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		bits = v.Uint()
	case reflect.Float32:
		bits = uint64(math.Float32bits(float32(v.Float())))
	case reflect.Float64:
		bits = math.Float64bits(v.Float())
	default:
		return nil, 0, errors.New("pass a number of fixed size, a bool, a Pointer, a struct or array of those, or a value with a KernelArg method")
	}
	size := int(v.Type().Size())
	return binary.LittleEndian.AppendUint64(data, bits)[:len(data)+size], size, nil // every GPU is little-endian
}

func appendCustom(data []byte, v reflect.Value) (_ []byte, align int, err error) {
	if !v.CanInterface() || v.Kind() == reflect.Interface && v.IsNil() {
		return nil, 0, errors.New("its KernelArg method cannot be called, since it is not exported or is nil")
	}
	custom := v.Interface().(kernelArg)
	bytes := custom.KernelArg()
	align = min(len(bytes)&-len(bytes), 8)
	if aligned, ok := custom.(interface{ KernelAlign() int }); ok {
		align = aligned.KernelAlign()
	}
	return append(data, bytes...), max(align, 1), nil
}

func appendMembers(data []byte, v reflect.Value) (_ []byte, align int, err error) {
	count, member, name := v.Len, v.Index, func(i int) string { return fmt.Sprint("element ", i) }
	if v.Kind() == reflect.Struct {
		count, member, name = v.NumField, v.Field, func(i int) string { return "field " + v.Type().Field(i).Name }
	}
	start := len(data)
	pad := func(to int) { data = append(data, make([]byte, (to-(len(data)-start)%to)%to)...) }
	align = 1
	for i := range count() {
		bytes, own, err := appendValue(nil, member(i))
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", name(i), err)
		}
		pad(own)
		data, align = append(data, bytes...), max(align, own)
	}
	pad(align)
	if len(data) == start && v.Kind() == reflect.Struct { // an empty struct has one byte in C++
		data = append(data, 0)
	}
	return data, align, nil
}

func (a arguments) match(kernel string, sizes []int) error {
	if len(a.sizes) != len(sizes) {
		return failure(invalidValue, "kernel %s takes %d arguments, not %d", kernel, len(sizes), len(a.sizes))
	}
	for i, size := range sizes {
		if a.sizes[i] != size {
			return failure(invalidValue, "argument %d of kernel %s must have %d bytes, not %d", i+1, kernel, size, a.sizes[i])
		}
	}
	return nil
}
