package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Choices are those that both a flag and a policy can make. An empty one is not made.
type Choices struct{ ROCm, Target, FailOn string }

// Validate returns an error that lists what may be chosen.
func (c Choices) Validate() error {
	if _, err := release.Parse(c.ROCm); err != nil && c.ROCm != "" {
		return err
	}
	if err := OneOf("target", c.Target, string(rocshmem.CXX), string(rocshmem.Go)); err != nil {
		return err
	}
	return OneOf("fail-on", c.FailOn, string(finding.Error), string(finding.Warning), string(finding.Note))
}

// OneOf refuses a value that is neither empty nor among the choices.
func OneOf(key, value string, choices ...string) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%s is %q; choose from %s", key, value, strings.Join(choices, ", "))
	}
	return nil
}

// Or fills what c leaves open from other, and then from the defaults.
func (c Choices) Or(other Choices) Choices {
	return Choices{
		ROCm:   cmp.Or(c.ROCm, other.ROCm),
		Target: cmp.Or(c.Target, other.Target, string(rocshmem.CXX)),
		FailOn: cmp.Or(c.FailOn, other.FailOn, string(finding.Error)),
	}
}

// Library returns what valid choices say of the library that a job runs.
func (c Choices) Library() rocshmem.Options {
	o := rocshmem.Options{Target: rocshmem.Target(c.Target)}
	if named, err := release.Parse(c.ROCm); err == nil { // else none is named
		o.Choice = release.Name(named)
	}
	return o
}
