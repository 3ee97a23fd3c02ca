// Package toy is a catalog about cars, on which readers and general rules are tested.
package toy

import (
	"regexp"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Catalog has the settings CAR_DOORS, CAR_FUEL, CAR_NAME and CAR_TURBO. CAR_DORS is a slip
// from the first, CAR_PETROL is another name of the second, and CAR_BUILD belongs to a build.
type Catalog struct{}

type car struct {
	Doors uint   `env:"CAR_DOORS" envDefault:"4"`
	Fuel  uint   `env:"CAR_FUEL" envDefault:"50" also:"CAR_PETROL"`
	Name  string `env:"CAR_NAME"`
	Turbo bool   `env:"CAR_TURBO"`
}

var registry = sync.OnceValue(func() *envvar.Registry[car] {
	r, err := envvar.NewRegistry[car]("")
	if err != nil {
		panic(err)
	}
	return r
})

// Prefixes implements [catalog.Catalog].
func (Catalog) Prefixes() []string { return []string{"CAR_"} }

// Lookup implements [catalog.Catalog].
func (Catalog) Lookup(name string) (envvar.Var, bool) { return registry().Lookup(name) }

// Identify implements [catalog.Catalog].
func (c Catalog) Identify(name string) catalog.Name {
	switch _, declared := c.Lookup(name); {
	case declared:
		return catalog.Name{Kind: catalog.Setting}
	case name == "CAR_BUILD":
		return catalog.Name{Kind: catalog.Foreign}
	case name == "CAR_DORS":
		return catalog.Name{Kind: catalog.Unknown, Meant: "CAR_DOORS", Slip: true}
	case strings.HasPrefix(strings.TrimSpace(name), "CAR_"):
		return catalog.Name{Kind: catalog.Unknown}
	}
	return catalog.Name{}
}

var names = regexp.MustCompile(`CAR_\w+|\n`)

// Recorder returns one for this catalog. The tree may be nil.
func Recorder(tree *textfile.Tree) *fact.Recorder {
	return &fact.Recorder{Catalog: Catalog{}, Tree: tree, Scan: scan}
}

func scan(f *fact.File) {
	line := 1
	for _, at := range names.FindAllStringIndex(f.Text, -1) {
		if f.Text[at[0]] == '\n' {
			line++
		} else {
			f.Mentions = append(f.Mentions, value.Span{File: f.Name, Line: line, Start: at[0], End: at[1]})
		}
	}
}
