//go:build linux

// Package hip compiles HIP kernels at run time and launches them, on an AMD GPU,
// an NVIDIA GPU or the CPU. It needs no cgo: it loads the vendor's libraries
// when a device is opened. The AMD platform has never run on an AMD GPU.
//
// Every method is safe to call from any goroutine, and every error that one
// returns is an [*Error].
//
// # Kernels
//
// A kernel is a __global__ function in C++17. It may be in a namespace, or be a
// template. HIP's common device functions and the fixed-size integers need no
// include; docs/kernels.md lists them. One of __HIP_PLATFORM_AMD__,
// __HIP_PLATFORM_NVIDIA__ and __HIP_PLATFORM_CPU__ is defined, and HIPX_WAVE_SIZE
// is warpSize as a constant. All live lanes of a wave must reach a shuffle or a
// vote together.
//
// Three functions are this package's own:
//
//	uint64_t hipx_clock_ns() // a steady clock
//	void hipx_yield()        // lets the block's other threads run
//	void hipx_exit()         // ends the thread; on AMD, its wavefront
//
// # The CPU
//
// The compiler is $CXX, c++, g++ or clang++. Up to 304 blocks of a kernel run at
// once, in the order of their index, and a wave has 64 lanes. The threads of a
// block take turns: one runs until it yields, synchronizes or ends, or has long
// polled an atomic, or a volatile variable in a while loop's condition. Each has
// 256 KiB of stack. A fault ends the kernel and fails its stream for good, as do
// threads that wait in different calls of __syncthreads.
//
// # Kernels that wait for each other
//
// On a GPU, loading or closing a module, and freeing or unmapping memory, may
// wait for every kernel that the process is running there. Do those while no
// kernel waits for the caller.
//
// Before it starts a driver, Open sets some of its variables, so that streams do
// not wait for each other, and kernels see other devices' writes. docs/kernels.md
// lists them.
package hip
