package envvar

import (
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
)

// Entry is one variable as a source holds it.
type Entry struct {
	Name   string
	Raw    string
	Origin string // for people: "environment", "job.sh:7"
}

// Source is somewhere that variables come from. The sources of this package
// are safe for concurrent use.
type Source interface {
	// Lookup finds one name. Loading needs nothing else, except to count the
	// items of a slice of structs.
	Lookup(name string) (raw, origin string, ok bool)
	// All yields each name once.
	All() iter.Seq[Entry]
}

// Process returns the live environment of this process. Its origin is
// "environment".
func Process() Source { return process{} }

const processOrigin = "environment"

type process struct{}

func (process) Lookup(name string) (raw, origin string, ok bool) {
	raw, ok = os.LookupEnv(name)
	return raw, processOrigin, ok
}

func (process) All() iter.Seq[Entry] { return Pairs(processOrigin, os.Environ()).All() }

// Map returns a source with a copy of values.
func Map(origin string, values map[string]string) Source {
	entries := make([]Entry, 0, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, Entry{name, values[name], origin})
	}
	return Entries(entries...)
}

// Pairs returns a source of "NAME=value" strings, as in [os.Environ]. The last
// pair of a name wins, and a string without "=" is no variable.
func Pairs(origin string, pairs []string) Source {
	entries := make([]Entry, 0, len(pairs))
	for _, pair := range pairs {
		if name, raw, ok := strings.Cut(pair, "="); ok {
			entries = append(entries, Entry{name, raw, origin})
		}
	}
	return Entries(entries...)
}

// Entries returns a source in which each variable has its own origin. The last
// entry of a name wins.
func Entries(entries ...Entry) Source {
	t := &table{index: make(map[string]int, len(entries))}
	for _, e := range entries {
		t.set(e)
	}
	return t
}

var onlyProcess = []Source{Process()}

// usable returns the sources that are not nil, or the process if none was given.
func usable(sources []Source) []Source {
	if len(sources) == 0 {
		return onlyProcess
	}
	return slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s == nil })
}

// merge returns a copy of sources in which a later one wins.
func merge(sources []Source) Source {
	var entries []Entry
	for _, source := range sources {
		entries = slices.AppendSeq(entries, source.All())
	}
	return Entries(entries...)
}

type table struct {
	entries []Entry
	index   map[string]int
}

func (t *table) set(e Entry) {
	if i, ok := t.index[e.Name]; ok {
		t.entries[i] = e
		return
	}
	t.index[e.Name] = len(t.entries)
	t.entries = append(t.entries, e)
}

func (t *table) Lookup(name string) (raw, origin string, ok bool) {
	i, ok := t.index[name]
	if !ok {
		return "", "", false
	}
	return t.entries[i].Raw, t.entries[i].Origin, true
}

func (t *table) All() iter.Seq[Entry] { return slices.Values(t.entries) }
