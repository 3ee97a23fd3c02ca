package envvar

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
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
	// Lookup finds one name. Loading needs nothing else, except to find the
	// items of a slice or map of structs.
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

func (process) All() iter.Seq[Entry] { return splitPairs(processOrigin, os.Environ()) }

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
	return Entries(slices.AppendSeq(make([]Entry, 0, len(pairs)), splitPairs(origin, pairs))...)
}

func splitPairs(origin string, pairs []string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, pair := range pairs {
			if name, raw, ok := strings.Cut(pair, "="); ok && !yield(Entry{name, raw, origin}) {
				return
			}
		}
	}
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

// Dir returns a source with a variable for each file in a folder, as Kubernetes mounts a
// Secret or a ConfigMap. A file's name is that of its variable, and its path is the origin.
// Folders, and names that start with a dot, are passed over.
//
// The files are read now, by the rules of the option file. As with that option, no error
// or listing shows their text.
func Dir(path string) (Source, error) {
	files, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, file := range files {
		if strings.HasPrefix(file.Name(), ".") {
			continue
		}
		origin := filepath.Join(path, file.Name())
		info, err := os.Stat(origin) // Kubernetes makes each file a link
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() {
			continue
		}
		text, err := readFile(origin)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", origin, err)
		}
		entries = append(entries, Entry{file.Name(), text, origin})
	}
	return folder{Entries(entries...)}, nil
}

// A folder is a source whose texts are those of files.
type folder struct{ Source }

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
