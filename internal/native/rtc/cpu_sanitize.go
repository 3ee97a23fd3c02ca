//go:build linux

package rtc

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// SanitizingCPU is [CPU] for programs that report each load and store, by the hooks of the
// compilers' thread sanitizer. They load only after a library that defines those hooks, and
// the functions of hipx_sanitize.h.
func SanitizingCPU() (*Compiler, error) {
	command, version, err := findCXX()
	if err != nil {
		return nil, err
	}
	return &Compiler{
		prelude: "hipx_cpu.h", standIns: cpuStandIns(), build: command.sanitized,
		version: fmt.Sprint(version, sanitizeOptions, gccSanitizeOptions, clangSanitizeOptions, sanitizeLinkOptions),
		options: append(slices.Clone(cpuOptions), "-DHIPX_SANITIZE"),
	}, nil
}

var (
	sanitizeOptions = []string{
		"-c", "-fsanitize=thread", "-gdwarf-4", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
		"-D__global__=", "-D__device__=",
		// No array of __shared__ is as large as this alignment, so each has a gap after it.
		"-D__shared__=thread_local __attribute__((aligned(262144)))",
		// A copy of constant size would become instructions that no hook precedes.
		"-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset",
		"-D__builtin_memcpy=memcpy", "-D__builtin_memset=memset", "-D__builtin_memmove=hipx_san_memmove",
	}
	// Higher levels remove accesses, merge those of different lines, or move them out of loops with no line.
	gccSanitizeOptions = []string{
		"-Og", "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0",
	}
	clangSanitizeOptions = []string{
		"-O0", "-mllvm", "-tsan-distinguish-volatile=1", "-mllvm", "-tsan-instrument-func-entry-exit=0",
		"-mllvm", "-tsan-instrument-read-before-write=1",
	}
	sanitizeLinkOptions = []string{wrapShared, "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset"}
)

// sanitized links in a step of its own, or gcc would add its own sanitizer's library.
func (c cxxCommand) sanitized(ctx context.Context, u unit) ([]byte, error) {
	return c.withEntries(ctx, u, func(u unit) ([]byte, error) {
		own := gccSanitizeOptions
		if strings.Contains(u.code, "hipx_san_compiler_is_clang") {
			own = clangSanitizeOptions
		}
		object, err := c.run(ctx, u, slices.Concat(sanitizeOptions, own)...)
		if err != nil {
			return nil, err
		}
		return c.runOn(ctx, "main.o", unit{code: string(object)}, slices.Concat(linkOptions, sanitizeLinkOptions)...)
	})
}
