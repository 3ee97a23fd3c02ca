package check

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// count returns how many places give a setting a value that was checked, and how many of
// those have only a default there. A file that several jobs source counts once.
func (r *run) count() (settings, defaults int) {
	type place struct {
		name string
		at   value.Span
	}
	onlyDefault, full := map[place]bool{}, map[string]string{}
	for _, s := range r.sources {
		for _, v := range s.variables() {
			known := slices.DeleteFunc(slices.Clone(v.Value.Texts), func(t value.Text) bool { return !t.Known() })
			if len(known) == 0 || s.in.Catalog.Identify(v.Name).Kind < catalog.Unknown {
				continue
			}
			at := place{v.Name, v.At}
			if full[v.At.File] == "" {
				full[v.At.File] = r.walker.Full(v.At.File)
			}
			at.at.File = full[v.At.File]
			was, seen := onlyDefault[at]
			isOutput := len(s.in.Files) == 0 // whose defaults no caller can replace any more
			onlyDefault[at] = (was || !seen) && !isOutput && !slices.ContainsFunc(known, isFixed)
		}
	}
	for _, only := range onlyDefault {
		if only {
			defaults++
		}
	}
	return len(onlyDefault), defaults
}

func isFixed(t value.Text) bool {
	return !slices.ContainsFunc(t, func(p value.Piece) bool { return p.Has(value.Default) })
}

// variables returns what a source assigns, or what an environment holds.
func (s *source) variables() []fact.Variable {
	if s.verdict == nil || s.in.Facts == nil {
		return nil
	}
	if len(s.in.Assignments) == 0 {
		return s.in.Main().Env
	}
	var all []fact.Variable
	for _, a := range s.in.Assignments {
		if a.Path != fact.Transient {
			all = append(all, a.Variable)
		}
	}
	return all
}

// coverage ends the summary, so that a check of nothing cannot pass for a clean one.
func (r *Result) coverage() string {
	text := "; " + finding.Plural(r.Settings, "setting") + " checked"
	switch {
	case r.run == nil:
		return ""
	case r.Settings == 0 && len(r.Findings) == 0:
		return ", but there was no setting to check"
	case r.Defaults > 0:
		return text + fmt.Sprintf(", %d only by a default that a caller can replace", r.Defaults)
	}
	return text
}
