package envvar

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A slot is a variable at its place in one struct.
type slot struct {
	*variable
	prefix string // that of its item, such as "DB_0_"; empty outside a slice or map
	value  reflect.Value
	init   bool // it is a pointer that is never left nil
	given  bool // it was not zero before the load
	hidden bool // the load has given it a value that must not be shown
	failed bool
}

func (s *slot) fullName() string { return s.prefix + s.name() }

// A walker finds the slots of a struct. If it has sources, it also makes the sections and
// items that those name. Without, it changes nothing.
type walker struct {
	sources  *stack
	declared map[string]int // the names that are no item's
	slots    []slot
	checks   []check       // inner structs before outer ones
	stores   []mapItem     // for a load to put back, since an item of a map cannot be changed in place
	next     []placedGroup // the item after the last of each slice
}

// A check is a struct that has the method Validate, with the range of its slots.
type check struct {
	group      *group
	prefix     string
	value      reflect.Value
	first, end int
}

type mapItem struct{ in, key, value reflect.Value }

// A placedGroup is a group with the prefix of its item.
type placedGroup struct {
	group  *group
	prefix string
}

func (d *declarations) walk(root reflect.Value, sources *stack) *walker {
	w := &walker{sources: sources, declared: d.byName, slots: make([]slot, 0, len(d.variables))}
	w.walk(d.root, root, "")
	return w
}

func (w *walker) walk(g *group, value reflect.Value, prefix string) {
	first := len(w.slots)
	for i := range g.members {
		m := &g.members[i]
		field := value.Field(m.index)
		if m.variable != nil {
			w.slots = append(w.slots,
				slot{variable: m.variable, prefix: prefix, value: field, init: m.init, given: !field.IsZero()})
		} else if m.init && w.sources != nil {
			allocate(field)
		}
		switch {
		case m.group == nil:
		case m.holds == holdsSlice:
			w.walkSlice(m.group, field, prefix+m.itemPrefix)
		case m.holds == holdsMap:
			w.walkMap(m.group, field, prefix+m.itemPrefix)
		case !isNil(field) || w.isSet(m.group, prefix):
			w.walk(m.group, allocate(field), prefix)
		}
	}
	if g.validates {
		w.checks = append(w.checks, check{g, prefix, value, first, len(w.slots)})
	}
}

// walkItem passes over a nil pointer, unless a source has a name for it.
func (w *walker) walkItem(g *group, item reflect.Value, prefix string) {
	if !isNil(item) || len(w.namesUnder(prefix)) > 0 {
		w.walk(g, allocate(item), prefix)
	}
}

// walkSlice ends at the first index that neither the slice nor a source has.
func (w *walker) walkSlice(g *group, field reflect.Value, prefix string) {
	itemPrefix := func(i int) string { return prefix + strconv.Itoa(i) + "_" }
	given := lengthOf(field)
	n := given
	for len(w.namesUnder(itemPrefix(n))) > 0 {
		n++
	}
	if n > given {
		slice := allocate(field)
		slice.Set(reflect.AppendSlice(slice.Slice3(0, given, given), reflect.MakeSlice(slice.Type(), n-given, n-given)))
	}
	for i := range n {
		w.walkItem(g, reflect.Indirect(field).Index(i), itemPrefix(i))
	}
	w.next = append(w.next, placedGroup{g, itemPrefix(n)})
}

func (w *walker) walkMap(g *group, field reflect.Value, prefix string) {
	keys := w.keysOf(g, field, prefix)
	if len(keys) == 0 {
		return
	}
	in := allocate(field)
	if in.IsNil() {
		in.Set(reflect.MakeMap(in.Type()))
	}
	for _, spelling := range slices.Sorted(maps.Keys(keys)) {
		key, item := newValue(in.Type().Key()), newValue(in.Type().Elem())
		key.SetString(keys[spelling])
		if given := in.MapIndex(key); given.IsValid() {
			item.Set(given)
		}
		w.walkItem(g, item, prefix+spelling+"_")
		w.stores = append(w.stores, mapItem{in, key, item})
	}
}

// keysOf returns the keys that the map or a source has, each under its spelling in names.
// DB_MAIN_HOST belongs to the key "main" if the map already has that, and else to "MAIN".
func (w *walker) keysOf(g *group, field reflect.Value, prefix string) map[string]string {
	keys := map[string]string{}
	for _, spelling := range w.keysInSources(g, prefix) {
		keys[spelling] = spelling
	}
	if lengthOf(field) == 0 {
		return keys
	}
	given := reflect.Indirect(field)
	for key := range given.Seq() {
		spelling, upper := key.String(), strings.ToUpper(key.String())
		hasUpper := given.MapIndex(reflect.ValueOf(upper).Convert(key.Type())).IsValid()
		if keys[spelling] == "" && keys[upper] == upper && !hasUpper {
			spelling = upper
		}
		keys[spelling] = key.String()
	}
	return keys
}

func (w *walker) keysInSources(g *group, prefix string) (keys []string) {
	for _, name := range w.namesUnder(prefix) {
		_, isDeclared := w.declared[name] // DB_READ_HOST may be a field beside the map under DB_
		if key, ok := g.cutKey(name[len(prefix):]); ok && !isDeclared {
			keys = append(keys, key)
		}
	}
	return keys
}

// isSet reports whether a source has any variable of g.
func (w *walker) isSet(g *group, prefix string) bool {
	return w.sources != nil && slices.ContainsFunc(g.members, func(m member) bool {
		switch {
		case m.variable != nil && len(w.sources.find(m.variable, prefix, nil)) > 0:
			return true
		case m.holds == holdsSlice:
			return len(w.namesUnder(prefix+m.itemPrefix+"0_")) > 0
		case m.holds == holdsMap:
			return w.keysInSources(m.group, prefix+m.itemPrefix) != nil
		}
		return m.group != nil && w.isSet(m.group, prefix)
	})
}

func (w *walker) namesUnder(prefix string) []string {
	if w.sources == nil {
		return nil
	}
	return w.sources.namesUnder(prefix)
}

func isNil(v reflect.Value) bool { return v.Kind() == reflect.Pointer && v.IsNil() }

// lengthOf returns the length of a slice or map, which may be behind a pointer.
func lengthOf(v reflect.Value) int {
	if isNil(v) {
		return 0
	}
	return reflect.Indirect(v).Len()
}
