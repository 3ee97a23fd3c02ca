//go:build linux

// Package gpuapi finds the functions of the GPU vendors' libraries. HIP follows
// the CUDA driver's API so closely that one table serves both.
package gpuapi

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

// A Vendor makes GPUs.
type Vendor int

// The vendors.
const (
	AMD Vendor = iota
	NVIDIA
)

// A Function is a C function. Its address is 0 if the library need not have it,
// and does not.
type Function struct {
	Name    string
	Address uintptr
}

// Folders returns where to look for the vendor's libraries. The installation that
// the user names comes first, then the system's search, then the usual place.
func (v Vendor) Folders() []string {
	variable, usual := "ROCM_PATH", "/opt/rocm"
	if v == NVIDIA {
		variable, usual = "CUDA_HOME", "/usr/local/cuda"
	}
	under := func(root string) []string {
		if root == "" {
			return nil
		}
		return []string{filepath.Join(root, "lib"), filepath.Join(root, "lib64")}
	}
	return slices.Concat(under(os.Getenv(variable)), []string{dl.System}, under(usual))
}

// A binding has a function's name in each vendor's library, or "" for none.
type binding struct {
	function    *Function
	amd, nvidia string
}

func bind(library dl.Library, v Vendor, bindings []binding) error {
	for _, b := range bindings {
		name := b.amd
		if v == NVIDIA {
			name = b.nvidia
		}
		if name == "" {
			continue
		}
		*b.function = Function{name, library.Symbol(name)}
		if b.function.Address == 0 {
			return fmt.Errorf("the library has no function %s", name)
		}
	}
	return nil
}
