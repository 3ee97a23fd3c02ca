package shell

import (
	"maps"
	"slices"
)

// A branch that is not taken may give a value to a variable, and not to a setting:
//
//	[ "${BIG:-0}" = 1 ] && size=8GB
//	export ROCSHMEM_HEAP_SIZE=$size
//
// The variable keeps such values, so that what uses it can be checked with them too.

const maxUnreached = 8

func (f *fork) noteUnreached() {
	f.spend(len(f.journal) - f.mark)
	for _, c := range f.journal[f.mark:] {
		for _, v := range f.get(c.name).values {
			known := f.unreached[c.name]
			if len(v.items) == 1 && v.text().Size() > 0 && v.text().Why() == "" && len(known) < maxUnreached && !slices.ContainsFunc(known, v.equal) {
				if f.unreached == nil {
					f.unreached = map[string][]value{}
				}
				f.unreached[c.name] = append(known, v)
			}
		}
	}
}

func (f *fork) keepUnreached() {
	for _, name := range slices.Sorted(maps.Keys(f.unreached)) {
		v := *f.get(name)
		more := slices.DeleteFunc(f.unreached[name], func(w value) bool { return slices.ContainsFunc(v.values, w.equal) })
		if f.reach == live && len(more) > 0 && len(v.unreached) < maxUnreached && !f.relevance[name] && f.vars[name] != nil {
			v.unreached = slices.Concat(v.unreached, more)
			f.put(name, &v)
		}
	}
}

// eachAndUnreached is eachOf for a command that may give a setting its value. It
// also runs it dry with each unreached value of the variables that it uses.
func (s *shell) eachAndUnreached(c *chooser, command func()) {
	f := s.fork()
	if s.eachOf(c, command); len(c.unreached) == 0 || f.entry != live || s.reach != live || s.overAllowance() {
		return
	}
	f.next()
	rehearsing := s.rehearsing
	for _, name := range c.unreached {
		for _, v := range s.get(name).unreached {
			s.reach, s.rehearsing = dry, true
			s.put(name, only(v))
			s.each(command)
			f.next()
		}
	}
	s.rehearsing = rehearsing
	f.join("")
}
