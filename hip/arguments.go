//go:build linux

package hip

import (
	"encoding/binary"
	"reflect"
)

// arguments holds a kernel's arguments end to end, with no padding.
type arguments struct {
	data  []byte
	sizes []int
}

func pack(kernel string, args []any) (arguments, error) {
	a := arguments{data: make([]byte, 0, 8*len(args)), sizes: make([]int, len(args))}
	for i, arg := range args {
		start := len(a.data)
		if custom, ok := arg.(interface{ KernelArg() []byte }); ok {
			a.data = append(a.data, custom.KernelArg()...)
		} else if advice := a.addNumber(arg); advice != "" {
			return a, failure(invalidValue, "argument %d of kernel %s has type %T: %s", i+1, kernel, arg, advice)
		}
		a.sizes[i] = len(a.data) - start
	}
	return a, nil
}

// addNumber returns advice if arg is not a number of fixed size.
func (a *arguments) addNumber(arg any) (advice string) {
	switch value := reflect.ValueOf(arg); value.Kind() {
	case reflect.Int, reflect.Uint:
		return "convert it to the parameter's size, such as int32 for int, or int64 for long"
	case reflect.Uintptr:
		a.data = binary.NativeEndian.AppendUint64(a.data, value.Uint())
	case reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64,
		reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		a.data, _ = binary.Append(a.data, binary.NativeEndian, arg) // it takes all of these kinds
	default:
		return "pass a number of fixed size, a bool, a Pointer, or a value with a KernelArg method"
	}
	return ""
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
