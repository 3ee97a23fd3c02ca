package config

import (
	"slices"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/release"
)

// otherNames returns what package release knows of the names that are not current.
var otherNames = sync.OnceValues(func() (all []NameInfo, byName map[string]NameInfo) {
	for _, name := range release.Recorded() {
		if n := recorded(name); n.Kind != NameCurrent {
			all = append(all, n)
		}
	}
	for name, note := range release.Foreign() {
		all = append(all, NameInfo{Name: name, Kind: NameForeign, Note: note})
	}
	byName = make(map[string]NameInfo, len(all))
	for _, n := range all {
		byName[n.Name] = n
	}
	return all, byName
})

func recorded(name string) NameInfo {
	v, ours := registry().Lookup(name)
	if v.Name == name {
		return NameInfo{Name: name, Kind: NameCurrent, Current: name}
	}
	n := NameInfo{Name: name, Kind: NameFormer, Note: release.History(name)}
	switch readers := release.Readers(name); {
	case ours:
		n.Kind, n.Current, n.Note = NameAlias, v.Name, n.Note+" rocshmem-go reads it under either name."
	case readers.Has(release.Newest()):
		n.Kind = NameUnreleased
	case readers != 0 && !slices.ContainsFunc(readers.List(), func(r release.Release) bool { return !r.IsFork() }):
		n.Kind, n.Current = NameFork, release.Counterpart(name)
	case release.Newest().Row(release.Current(name)) != nil:
		n.Current = release.Current(name)
	}
	return n
}
