//go:build !linux

package doctor

import (
	"errors"

	"github.com/rocshmem-go/rocshmem/config"
)

// Probe fails with ErrUnsupported: rocSHMEM runs only on Linux.
func Probe(config.Config) (Host, error) { return Host{}, errors.ErrUnsupported }
