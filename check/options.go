package check

import (
	"io/fs"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
)

// Options are the flags of "rocshmem-env check". One that is empty is taken from
// .rocshmem-env.yaml, or else has its default.
type Options struct {
	// ROCm is the release that the job runs, such as "7.2", "develop" or "hygon". With
	// none, a hint in the file decides, or else the newest is taken.
	ROCm string
	// Target is the library that the job runs: "cxx", AMD's and the default, or "go", this module's.
	Target string
	// FailOn is the least severity that fails the check. The default is Error.
	FailOn Severity
	// Allow silences findings, beside those that .rocshmem-env.yaml allows. Each is a
	// code, a variable's name, or a pattern of names such as "ROCSHMEM_GDA_*".
	Allow []string
	// Form says how files are read, such as "shell" or "yaml". By default their
	// names and content tell.
	Form string
	// Launch limits the findings to one launch or container, by its number or a part of its name.
	Launch string
	// ForceExclude treats a file that is named as one that is met in a folder: it is passed
	// over if it is excluded, is binary, or has nothing to do with rocSHMEM.
	ForceExclude bool
	// UnsafeFixes also gives findings the edits that may change another use of the value.
	// A log, a record or a file of unknown kind never has one.
	UnsafeFixes bool
	// Registries are programs whose variables are checked too.
	Registries []Registry
	// Variables are more such lists, beside those of .rocshmem-env.yaml. Each is "rccl", or the path of
	// a JSON Schema in JSON or YAML, among the files that are checked. [Environ] takes no path.
	Variables []string
	// Track has patterns such as "HSA_*", beside those of .rocshmem-env.yaml. The names that
	// match are followed to the job and compared, with no check of their values.
	Track []string
}

func newRun(fsys fs.FS, opts Options) (*run, error) {
	if err := opts.choices().Validate(); err != nil {
		return nil, err
	}
	if err := policy.OneOf("form", opts.Form, language.Forms()...); err != nil {
		return nil, err
	}
	chooser, err := opts.chooser(fsys)
	if err != nil {
		return nil, err
	}
	allowed, err := policy.Allowances(opts.Allow)
	return &run{Options: opts, chooser: chooser, fsys: fsys, allowed: allowed, walker: walk.Walker{FS: fsys}}, err
}

func (o Options) choices() policy.Choices {
	return policy.Choices{ROCm: o.ROCm, Target: o.Target, FailOn: string(o.FailOn)}
}

// fails reports whether a finding fails the check of a file with this policy.
func (r *run) fails(f finding.Finding, p *policy.Policy) bool {
	least := finding.Severity(r.choices().Or(p.Choices).FailOn)
	return f.Severity.Reaches(least)
}
