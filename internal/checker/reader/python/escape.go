package python

import (
	"fmt"
	"slices"
	"strings"
)

// escape records that code which is not followed gets the dicts in v, and may
// change them. If it may keep them, that can happen at any later time too.
func (r *reader) escape(v value, kept bool) {
	for pending := []value{v}; len(pending) > 0 && r.spend(1); {
		v, pending = pending[len(pending)-1], pending[:len(pending)-1]
		pending = append(pending, v.items...)
		d := v.dict
		if d == nil || d.shared {
			continue
		}
		if d.environment && d.changed && !d.passed && d != r.environ {
			r.launch(d, "copy of os.environ", d.line)
		}
		r.unsettle(d, fmt.Sprintf("may be changed by code that gets its dict on line %d", r.at), kept && d != r.environ, !d.environment)
		pending, d.nested = append(pending, d.nested...), nil
	}
}

// escapeItems is escape for what a container holds, once that is taken out in a
// way that is not followed.
func (r *reader) escapeItems(container value) {
	for _, choice := range container.choices() {
		items := choice.items
		if d := choice.dict; d != nil {
			items, d.nested = d.nested, nil
		}
		r.escape(value{items: items}, true)
	}
}

// unsettle makes all that d holds uncertain. With partial, the values that
// could take their place are of interest, and so draw a note.
func (r *reader) unsettle(d *dict, why string, lasting, partial bool) {
	for _, target := range r.targets(d) {
		target.epoch++
		target.doubt, target.open, target.partial = why, true, target.partial || partial
		target.shared = target.shared || lasting || r.top().scope != target.scope
	}
}

// onlyReads reports whether a function of the standard library leaves its
// arguments alone. A method has a path that starts with a dot.
func onlyReads(path string) bool {
	module, _, _ := strings.Cut(path, ".")
	return slices.Contains([]string{"subprocess", "os", "asyncio", "json", "pprint", "logging", "shlex", "copy"}, module) ||
		slices.Contains(strings.Fields("print len str repr bool int dict list tuple set sorted isinstance any all "+
			".format .format_map .join .update .debug .info .warning .error"), path)
}
