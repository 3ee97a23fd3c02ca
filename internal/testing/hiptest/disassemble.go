//go:build linux

package hiptest

import (
	"bytes"
	"debug/elf"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var startLLVM sync.Once

// Instructions compiles src for one of AMD's Targets, and returns a kernel's
// instructions, one on each line. It uses the LLVM behind hiprtc.
func Instructions(tb testing.TB, target string, src hip.Source, kernel string) string {
	tb.Helper()
	built, err := Compiler(tb, target).Compile(tb.Context(), rtc.Source(src))
	require.NoError(tb, err)
	code := machineCode(tb, built.Image, built.Kernels[kernel])

	llvm, err := dl.Open([]string{"libamd_comgr.so.3", "libamd_comgr.so.2"}, []string{filepath.Dir(AMDDriver(tb).File())})
	if err != nil || llvm.Symbol("LLVMDisasmInstruction") == 0 {
		testkit.Missing(tb, "needs a libamd_comgr that links LLVM as a library, as conda-forge's does")
	}
	startLLVM.Do(func() {
		for _, part := range []string{"TargetInfo", "TargetMC", "Disassembler"} {
			dl.Call(llvm.Symbol("LLVMInitializeAMDGPU" + part))
		}
	})
	reader := dl.Call(llvm.Symbol("LLVMCreateDisasmCPU"), uintptr(unsafe.Pointer(dl.CString("amdgcn-amd-amdhsa"))),
		uintptr(unsafe.Pointer(dl.CString(target))), 0, 0, 0, 0)
	require.NotZero(tb, reader)
	defer dl.Call(llvm.Symbol("LLVMDisasmDispose"), reader)

	var text strings.Builder
	for next := llvm.Symbol("LLVMDisasmInstruction"); len(code) > 0; {
		var line [256]byte
		size := dl.Call(next, reader, uintptr(unsafe.Pointer(&code[0])), uintptr(len(code)), 0, uintptr(unsafe.Pointer(&line)), uintptr(len(line)))
		require.NotZero(tb, size, "an unknown instruction after:\n%s", &text)
		text.WriteString(strings.TrimSpace(unix.ByteSliceToString(line[:])) + "\n")
		code = code[size:]
	}
	return text.String()
}

func machineCode(tb testing.TB, image []byte, function string) []byte {
	tb.Helper()
	file, err := elf.NewFile(bytes.NewReader(image))
	require.NoError(tb, err)
	symbols, err := file.Symbols()
	require.NoError(tb, err)
	for _, s := range symbols {
		if s.Name == function {
			section := file.Sections[s.Section]
			data, err := section.Data()
			require.NoError(tb, err)
			return data[s.Value-section.Addr:][:s.Size]
		}
	}
	require.FailNow(tb, "no function "+function)
	return nil
}
