//go:build linux

package rtc

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// An AMDTarget is a model of AMD GPU.
type AMDTarget struct {
	Arch     string // such as gfx90a, with any features after it
	WaveSize int
	ClockKHz int // the rate of wall_clock64
}

// AMD returns the hiprtc that belongs to a libamdhip64, given by its path: that of
// the same major version, and from the same folder if it is there.
func AMD(target AMDTarget, driver string) (*Compiler, error) {
	name := strings.Replace(filepath.Base(driver), "libamdhip64", "libhiprtc", 1)
	library, err := gpuapi.LoadCompiler(gpuapi.AMD, []string{name}, append([]string{filepath.Dir(driver)}, gpuapi.AMD.Folders()...))
	if err != nil {
		return nil, fmt.Errorf("%s needs the compiler of the same ROCm release: %w", driver, err)
	}
	if err := checkArch(target.Arch, dl.FileOf(library.Version.Address)); err != nil {
		return nil, err
	}
	// To suggest names for several unknown ones in an expression, Clang tries every
	// combination, which can take all of a machine's memory.
	return gpuCompiler{library}.with("hipx_amd.h", "-std=c++17", "-O3", "-fno-spell-checking", privateKernels, "--offload-arch="+target.Arch,
		fmt.Sprint("-DHIPX_WAVE_SIZE=", target.WaveSize), fmt.Sprint("-DHIPX_CLOCK_KHZ=", target.ClockKHz)), nil
}

// checkArch refuses what would crash the process: hiprtc before 6.4 takes the name
// gfx950, but cannot build for it. Only the library's file name has its release.
func checkArch(arch, library string) error {
	file, _ := filepath.EvalSymlinks(library)
	var major, minor int
	if n, _ := fmt.Sscanf(filepath.Base(file), "libhiprtc.so.%d.%d", &major, &minor); n == 2 &&
		major == 6 && minor < 4 && strings.HasPrefix(arch, "gfx950") {
		return fmt.Errorf("gfx950 needs a later ROCm than the %d.%d of %s; set ROCM_PATH to one", major, minor, library)
	}
	return nil
}

// NVIDIA returns NVRTC for an architecture such as sm_90, from its usual places
// or else from the folders. A driver cannot load the code of a later CUDA than
// its own major version.
func NVIDIA(arch string, cudaMajor int, folders []string) (*Compiler, error) {
	names := []string{"libnvrtc.so.11.2"}
	for major := 12; major <= cudaMajor; major++ {
		names = append([]string{fmt.Sprint("libnvrtc.so.", major)}, names...)
	}
	library, err := gpuapi.LoadCompiler(gpuapi.NVIDIA, names, append(gpuapi.NVIDIA.Folders(), folders...))
	if err != nil {
		return nil, err
	}
	c := gpuCompiler{library}.with("hipx_nvidia.h", "-std=c++17", "-w", "--device-as-default-execution-space", "--gpu-architecture="+arch)
	c.fullBlocks = []string{"--maxrregcount=64"}
	c.prepare = plainLambdas
	return c, nil
}

// plainLambdas takes __device__ and __host__ off lambdas. NVRTC refuses them there, and
// has no need of them.
func plainLambdas(code string) string {
	tokens := cxx.Split(code)
	var edits []edit
	for i := range tokens {
		if tokens[i].Text != "]" || tokens.Text(i-1) == "]" { // two end an attribute
			continue
		}
		for j := i + 1; tokens.Text(j) == "__device__" || tokens.Text(j) == "__host__"; j++ {
			edits = append(edits, edit{tokens[j], ""})
		}
	}
	return apply(code, edits)
}

type gpuCompiler struct{ *gpuapi.Compiler }

func (c gpuCompiler) with(prelude string, options ...string) *Compiler {
	var major, minor int32
	dl.Call(c.Version.Address, uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
	// Those numbers miss patch releases, and the library's file does not.
	path := dl.FileOf(c.Version.Address)
	version := fmt.Sprint(major, minor, path)
	if info, err := os.Stat(path); err == nil {
		version += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return &Compiler{prelude: prelude, standIns: gpuStandIns(), version: version, options: options, build: c.build}
}

//go:uintptrescapes
func (c gpuCompiler) call(f gpuapi.Function, args ...uintptr) *Error {
	code := int32(dl.CallPlain(f.Address, args...))
	if code == 0 {
		return nil
	}
	return &Error{Call: f.Name, Name: dl.String(dl.Call(c.ErrorString.Address, uintptr(code))), Code: int(code)}
}

// build cannot be interrupted: after a cancellation, it runs on with no one waiting.
func (c gpuCompiler) build(_ context.Context, u unit) ([]byte, error) {
	var names, texts, options []*byte
	for _, name := range u.headerNames() {
		names, texts = append(names, dl.CString(name)), append(texts, dl.CString(u.headers[name]))
	}
	for _, option := range u.options {
		options = append(options, dl.CString(option))
	}
	// The source's own name may be no file name, and its #line carries it anyway.
	var program uintptr
	if err := c.call(c.Create, uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(dl.CString(u.code))),
		uintptr(unsafe.Pointer(dl.CString("main.hip"))), uintptr(len(names)),
		uintptr(unsafe.Pointer(&texts[0])), uintptr(unsafe.Pointer(&names[0]))); err != nil {
		return nil, err
	}
	defer func() { dl.Call(c.Destroy.Address, uintptr(unsafe.Pointer(&program))) }()

	instance := dl.CString(u.instance)
	if u.instance != "" {
		if err := c.call(c.AddName, program, uintptr(unsafe.Pointer(instance))); err != nil {
			return nil, err
		}
	}
	if err := c.call(c.Compile, program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0]))); err != nil {
		log, _ := c.fetch(program, c.LogSize, c.Log)
		err.Log = strings.TrimSpace(unix.ByteSliceToString(log))
		return nil, err
	}
	image, err := c.fetch(program, c.CodeSize, c.Code)
	if err != nil || u.instance == "" {
		return image, err
	}
	var symbol uintptr
	if err := c.call(c.LoweredName, program, uintptr(unsafe.Pointer(instance)), uintptr(unsafe.Pointer(&symbol))); err != nil {
		return nil, err
	}
	return withSymbol(dl.String(symbol), image), nil
}

func (c gpuCompiler) fetch(program uintptr, getSize, get gpuapi.Function) ([]byte, error) {
	var size uintptr
	if err := c.call(getSize, program, uintptr(unsafe.Pointer(&size))); err != nil {
		return nil, err
	}
	data := make([]byte, size+1) // hiprtc does not count the NUL of a log
	if err := c.call(get, program, uintptr(unsafe.Pointer(&data[0]))); err != nil {
		return nil, err
	}
	return data[:size], nil
}
