//go:build linux

package hip_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/rocshmem-go/rocshmem/hip"
)

// Memory and streams work everywhere, with no compiler.
func ExampleStream() {
	device, err := hip.Open(hip.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer device.Close()
	stream, streamErr := device.NewStream()
	memory, memoryErr := device.Alloc(5)
	if err := errors.Join(streamErr, memoryErr); err != nil {
		log.Panic(err)
	}
	back := make([]byte, 5)
	if err := errors.Join(stream.Write(memory, []byte("hello")), stream.Read(back, memory)); err != nil {
		log.Panic(err)
	}
	fmt.Printf("%s\n", back)
	// Output: hello
}

// A kernel needs a GPU, or else a C++ compiler.
func Example() {
	must := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	device, err := hip.Open(hip.Options{})
	must(err)
	defer device.Close()

	module, err := device.Compile(hip.Source{Name: "squares.hip", Code: `
		extern "C" __global__ void squares(uint8_t* out, int first) {
			int n = first + threadIdx.x;
			out[threadIdx.x] = n * n;
		}`})
	must(err)
	stream, err := device.NewStream()
	must(err)
	out, err := device.Alloc(4)
	must(err)

	must(module.Launch(stream, "squares", hip.Dim{X: 1}, hip.Dim{X: 4}, out, int32(3)))
	squares := make([]byte, 4)
	must(stream.Read(squares, out))
	fmt.Printf("%d\n", squares) // [9 16 25 36]
}
