//go:build linux

package gpuapi

import "github.com/rocshmem-go/rocshmem/internal/native/dl"

// A Compiler is hiprtc or NVRTC.
type Compiler struct {
	Version, ErrorString, Create, Compile, Destroy, LogSize, Log, CodeSize, Code Function
	AddName, LoweredName                                                         Function
}

// LoadCompiler loads the first of the named libraries that it finds in the folders.
func LoadCompiler(v Vendor, names, folders []string) (*Compiler, error) {
	library, err := dl.Open(names, folders)
	if err != nil {
		return nil, err
	}
	c := &Compiler{}
	return c, bind(library, v, []binding{
		{&c.Version, "hiprtcVersion", "nvrtcVersion"},
		{&c.ErrorString, "hiprtcGetErrorString", "nvrtcGetErrorString"},
		{&c.Create, "hiprtcCreateProgram", "nvrtcCreateProgram"},
		{&c.Compile, "hiprtcCompileProgram", "nvrtcCompileProgram"},
		{&c.Destroy, "hiprtcDestroyProgram", "nvrtcDestroyProgram"},
		{&c.LogSize, "hiprtcGetProgramLogSize", "nvrtcGetProgramLogSize"},
		{&c.Log, "hiprtcGetProgramLog", "nvrtcGetProgramLog"},
		{&c.CodeSize, "hiprtcGetCodeSize", "nvrtcGetCUBINSize"},
		{&c.Code, "hiprtcGetCode", "nvrtcGetCUBIN"},
		{&c.AddName, "hiprtcAddNameExpression", "nvrtcAddNameExpression"},
		{&c.LoweredName, "hiprtcGetLoweredName", "nvrtcGetLoweredName"},
	})
}
