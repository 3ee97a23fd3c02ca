package envvar

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A group is what one struct declares. The names of its variables hold every prefix up
// to the root, or up to the nearest item of a slice or map.
type group struct {
	typ       reflect.Type
	goName    string
	members   []member
	validates bool // a load calls its method Validate
}

// A member is a field of a group that a load may change.
type member struct {
	index    int
	variable *variable // nil unless the field is one
	init     bool      // a pointer that is never left nil

	group      *group // nil unless the field holds structs with variables
	holds      holding
	itemPrefix string // what goes before an index or a key
}

// A holding is the way in which a field holds structs.
type holding int

const (
	holdsOne     holding = iota // a struct, or a pointer with the option init
	holdsSection                // a pointer that stays nil unless one of its variables is set
	holdsSlice
	holdsMap
)

func (m *member) hasItems() bool { return m.holds == holdsSlice || m.holds == holdsMap }

// holdsNames reports whether the structs of m have a variable with a name.
func (m *member) holdsNames() bool {
	return m.hasItems() || m.group != nil && slices.ContainsFunc(m.group.members, func(inner member) bool {
		return inner.variable != nil && len(inner.variable.names) > 0 || inner.holdsNames()
	})
}

// These stand for any item in the names that help lists.
const (
	anyIndex = "<n>"
	anyKey   = "<key>"
)

// documented appends the variables of g to all, as help lists them. A type that holds
// items of itself is listed once: outer has the types of the items around g.
func (g *group) documented(all []slot, prefix string, outer ...reflect.Type) []slot {
	for _, m := range g.members {
		if m.variable != nil && len(m.variable.names) > 0 {
			all = append(all, slot{variable: m.variable, prefix: prefix})
		}
		switch {
		case m.group == nil:
		case !m.hasItems():
			all = m.group.documented(all, prefix, outer...)
		case slices.Contains(outer, m.group.typ):
		case m.holds == holdsSlice:
			all = m.group.documented(all, prefix+m.itemPrefix+anyIndex+"_", append(outer, m.group.typ)...)
		default:
			all = m.group.documented(all, prefix+m.itemPrefix+anyKey+"_", append(outer, m.group.typ)...)
		}
	}
	return all
}

// reads reports whether name is that of a variable of g, or lies among its items.
func (g *group) reads(name string) bool {
	return slices.ContainsFunc(g.members, func(m member) bool {
		switch {
		case m.variable != nil && m.variable.reads(name):
			return true
		case m.holds == holdsSlice:
			index, found := strings.CutPrefix(name, m.itemPrefix)
			return found && strings.IndexAny(index, decimalDigits) == 0
		case m.holds == holdsMap:
			return strings.HasPrefix(name, m.itemPrefix)
		}
		return m.group != nil && m.group.reads(name)
	})
}

// cutKey returns MAIN for MAIN_READ_HOST, if g reads READ_HOST. The shortest key wins.
func (g *group) cutKey(name string) (key string, ok bool) {
	for i := 1; i < len(name); i++ {
		if name[i] == '_' && g.reads(name[i+1:]) {
			return name[:i], true
		}
	}
	return "", false
}

// addFileNames lets each secret be given as NAME_FILE, unless that name is a variable's own.
func addFileNames(variables []slot) {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(variables, func(s slot) bool { return s.prefix == "" && s.reads(name) })
	}
	for _, s := range variables {
		if !s.secret || s.onlyHidden || s.file || s.prefix != "" { // an item has seen to its own
			continue
		}
		for _, name := range s.names {
			if !isTaken(name + "_FILE") {
				s.fileNames = append(s.fileNames, name+"_FILE")
			}
		}
	}
}

// around returns g and each group within it that name may belong to, with the prefix of its item.
func (g *group) around(name, prefix string) []placedGroup {
	all := []placedGroup{{g, prefix}}
	for _, m := range g.members {
		if inner, ok := m.itemOf(name[len(prefix):]); ok && m.group != nil {
			all = append(all, m.group.around(name, prefix+inner)...)
		}
	}
	return all
}

// itemOf returns the start of a name that picks an item of m, such as DB_0_. It is empty if m has no items.
func (m *member) itemOf(name string) (start string, ok bool) {
	rest, ok := strings.CutPrefix(name, m.itemPrefix)
	if !ok || !m.hasItems() {
		return "", ok
	}
	key, _, ok := strings.Cut(rest, "_")
	if m.holds == holdsMap {
		key, ok = m.group.cutKey(rest)
	} else if n, err := strconv.ParseUint(key, 10, 31); err != nil || strconv.FormatUint(n, 10) != key {
		ok = false
	}
	return m.itemPrefix + key + "_", ok
}
