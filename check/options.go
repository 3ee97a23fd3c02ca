package check

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/release"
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
}

var severities = []finding.Severity{finding.Error, finding.Warning, finding.Note}

func newRun(fsys fs.FS, opts Options) (*run, error) {
	if err := validPolicy(policy.Policy{ROCm: opts.ROCm, Target: opts.Target, FailOn: string(opts.FailOn)}); err != nil {
		return nil, err
	}
	if err := oneOf("form", opts.Form, append(slices.Clip(reader.Forms), reader.DumpForm)...); err != nil {
		return nil, err
	}
	allowed, err := policy.Allowances(opts.Allow)
	return &run{Options: opts, fsys: fsys, allowed: allowed, walker: walk.Walker{FS: fsys, Valid: validPolicy}}, err
}

func validPolicy(p policy.Policy) error {
	if _, err := release.Parse(p.ROCm); err != nil && p.ROCm != "" {
		return err
	}
	if err := oneOf("target", p.Target, string(rules.CXX), string(rules.Go)); err != nil {
		return err
	}
	return oneOf("fail-on", p.FailOn, string(Error), string(Warning), string(Note))
}

func oneOf(key, value string, choices ...string) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%s is %q; choose from %s", key, value, strings.Join(choices, ", "))
	}
	return nil
}

// library returns what the options, or else a policy, say of the library that a job runs.
func (r *run) library(p *policy.Policy) rules.Options {
	o := rules.Options{Target: rules.Target(cmp.Or(r.Target, p.Target, string(rules.CXX)))}
	if named, err := release.Parse(cmp.Or(r.ROCm, p.ROCm)); err == nil { // else none is named
		o.Choice = release.Name(named)
	}
	return o
}

// fails reports whether a finding fails the check of a file with this policy.
func (r *run) fails(f finding.Finding, p *policy.Policy) bool {
	least := finding.Severity(cmp.Or(string(r.FailOn), p.FailOn, string(Error)))
	return slices.Index(severities, f.Severity) <= slices.Index(severities, least)
}
