//go:build !linux || static

package doctor

import (
	"errors"

	"github.com/rocshmem-go/rocshmem/config"
)

// Probe fails with ErrUnsupported: rocSHMEM runs only on Linux, and a static
// program cannot load the libraries that it would ask.
func Probe(config.Config) (Host, error) { return Host{}, errors.ErrUnsupported }
