package envvar

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// An item is the declaration of the items of a slice of structs. The names and
// paths of its fields start at the item.
type item struct {
	typ      reflect.Type
	fields   []field
	complete bool // false while a type that holds itself is being declared
}

type itemKey struct {
	typ                 reflect.Type
	category            string
	secret, byFieldName bool
}

// addItems declares a slice of the struct type typ, if that has variables.
func (w *walker) addItems(typ reflect.Type, s *scope) {
	key := itemKey{typ, s.category, s.secret, s.byFieldName}
	it := w.items[key]
	if it == nil {
		it = &item{typ: typ}
		w.items[key] = it
		it.fields = w.declare(typ, &scope{goPath: s.goPath, category: s.category, secret: s.secret, byFieldName: s.byFieldName, inItem: true})
		it.complete = true
	}
	if it.complete && len(it.fields) == 0 {
		return
	}
	if s.prefix != "" && !strings.HasSuffix(s.prefix, "_") {
		s.prefix += "_"
	}
	w.hasItems = true
	w.fields = append(w.fields, field{path: s.path, declaration: &declaration{typ: reflect.SliceOf(typ), item: it, itemPrefix: s.prefix}})
}

// A counter says whether the slice f has an item i, whose names start with prefix.
type counter func(f *field, i int, prefix string) bool

// withItems replaces each slice of structs in fields by the fields of its items.
func withItems(fields []field, has counter) []field {
	return appendFields(nil, fields, "", nil, has)
}

func appendFields(all, fields []field, prefix string, path []int, has counter) []field {
	for _, f := range fields {
		f = f.under(prefix, path)
		if f.item == nil {
			all = append(all, f)
			continue
		}
		for i := 0; ; i++ {
			itemPrefix, itemPath := prefix+f.itemPrefix+strconv.Itoa(i)+"_", append(slices.Clip(f.path), i)
			if !has(&f, i, itemPrefix) {
				break
			}
			all = append(all, newAllocation(f.item.typ, itemPath))
			all = appendFields(all, f.item.fields, itemPrefix, itemPath, has)
		}
	}
	return all
}

// under returns f as it stands in the item that has that prefix and path.
func (f field) under(prefix string, path []int) field {
	f.path = slices.Concat(path, f.path)
	if prefix != "" && len(f.names) > 0 {
		f.names = []string{prefix + f.names[0]}
	}
	return f
}

// itemsInSources finds an item where a source has a name with its prefix.
func itemsInSources(sources []Source) counter {
	var names []string
	for e := range merge(sources).All() {
		names = append(names, e.Name)
	}
	slices.Sort(names)
	return func(_ *field, _ int, prefix string) bool {
		i, _ := slices.BinarySearch(names, prefix)
		return i < len(names) && strings.HasPrefix(names[i], prefix)
	}
}

// andNext finds the items that has finds, and one more after the last of each slice.
func andNext(has counter) counter {
	return func(f *field, i int, prefix string) bool {
		if i == 0 {
			return has(f, i, prefix)
		}
		return has(f, i-1, strings.TrimSuffix(prefix, strconv.Itoa(i)+"_")+strconv.Itoa(i-1)+"_")
	}
}

// itemsInValue finds the items that root has.
func itemsInValue(root reflect.Value) counter {
	return func(f *field, i int, _ string) bool {
		slice := reflect.Indirect(f.valueIn(root))
		return slice.IsValid() && i < slice.Len()
	}
}

// documented returns the variables among fields, with "<n>" for the index of an
// item. A type that holds itself is listed once.
func documented(fields []field) []field {
	if !slices.ContainsFunc(fields, func(f field) bool { return len(f.names) == 0 }) {
		return fields
	}
	var all []field
	var add func(fields []field, prefix string, outer []reflect.Type)
	add = func(fields []field, prefix string, outer []reflect.Type) {
		for _, f := range fields {
			switch {
			case f.item != nil && !slices.Contains(outer, f.item.typ):
				add(f.item.fields, prefix+f.itemPrefix+anyIndex+"_", append(outer, f.item.typ))
			case len(f.names) > 0 && prefix != "":
				all = append(all, f.under(prefix, nil))
			case len(f.names) > 0:
				all = append(all, f)
			}
		}
	}
	add(fields, "", nil)
	return all
}

const anyIndex = "<n>"
