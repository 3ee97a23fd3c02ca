package envvar

import (
	"slices"
	"strings"
)

// A stack is the sources of one load, of which a later one wins.
type stack struct {
	sources      []Source
	emptyIsUnset bool
	names        []string // sorted; nil until namesUnder needs them
}

// find returns what the last source that has any name of v holds under those names. It
// reuses the memory of buffer, which may be nil.
func (s *stack) find(v *variable, prefix string, buffer []reading) []reading {
	found := buffer[:0]
	for i := len(s.sources) - 1; i >= 0 && len(found) == 0; i-- {
		source := s.sources[i]
		_, isContent := source.(folder)
		for _, name := range v.names {
			raw, origin, ok := source.Lookup(prefix + name)
			if ok && (!s.emptyIsUnset || v.scalar.trim(raw) != "") {
				found = append(found, reading{Entry: Entry{prefix + name, raw, origin}, isPath: v.file, isContent: isContent})
			}
		}
		for _, name := range v.fileNames {
			if raw, origin, _ := source.Lookup(prefix + name); strings.TrimSpace(raw) != "" {
				found = append(found, reading{Entry: Entry{prefix + name, raw, origin}, isPath: true, isContent: isContent})
			}
		}
	}
	return found
}

// lookup returns the text of any name, or "" if no source has it.
func (s *stack) lookup(name string) (text string, isContent bool) {
	for _, source := range slices.Backward(s.sources) {
		if raw, _, ok := source.Lookup(name); ok && (!s.emptyIsUnset || raw != "") {
			_, isContent = source.(folder)
			return raw, isContent
		}
	}
	return "", false
}

// namesUnder returns the names that are set and start with prefix, sorted, perhaps with repeats.
func (s *stack) namesUnder(prefix string) []string {
	if s.names == nil {
		s.names = []string{}
		for _, source := range s.sources {
			for e := range source.All() {
				if !s.emptyIsUnset || e.Raw != "" {
					s.names = append(s.names, e.Name)
				}
			}
		}
		slices.Sort(s.names)
	}
	first, _ := slices.BinarySearch(s.names, prefix)
	end := first
	for end < len(s.names) && strings.HasPrefix(s.names[end], prefix) {
		end++
	}
	return s.names[first:end]
}
