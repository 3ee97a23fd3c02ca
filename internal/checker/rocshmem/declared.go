package rocshmem

import (
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// OwnCategory is that of the variables which a release has, and package config has not.
const OwnCategory = "release"

// ownTypes lends its types to those variables.
type ownTypes struct {
	Bool     bool        `env:"bool" pes:"any" readBy:"cxx"`
	Size     envvar.Size `env:"size" pes:"any" readBy:"cxx"`
	Unsigned uint64      `env:"unsigned" pes:"any" readBy:"cxx"`
	Signed   int32       `env:"signed" pes:"any" readBy:"cxx"`
	String   string      `env:"string" trim:"true" pes:"any" readBy:"cxx"`
}

// ownVars declares each name that some release reads, and that package config does not.
var ownVars = sync.OnceValue(func() map[string]envvar.Var {
	types, err := envvar.NewRegistry[ownTypes]("")
	if err != nil {
		panic(err) // a bug in the tags above
	}
	vars := map[string]envvar.Var{}
	for _, name := range release.Recorded() {
		history := release.Rows(name)
		if _, ours := config.Registry().Lookup(name); ours || history == nil {
			continue
		}
		last := history[len(history)-1]
		v, ok := types.Lookup(last.Parser.Type)
		if !ok {
			panic("rocshmem: " + name + " has the type " + last.Parser.Type + ", which ownTypes lacks")
		}
		v.Name, v.Category, v.Description, v.Default = name, OwnCategory, last.Remark, ""
		vars[name] = v
	}
	return vars
})

// Declared returns the variable of a name that package config or any release reads.
func Declared(name string) (envvar.Var, bool) {
	if v, ok := config.Registry().Lookup(name); ok {
		return v, true
	}
	v, ok := ownVars()[name]
	return v, ok
}

func isOurs(name string) bool {
	_, ok := config.Registry().Lookup(name)
	return ok
}

// canonical is [envvar.Var.Canonical], but also takes the words that only this
// row has. The row may be nil.
func canonical(v envvar.Var, row *release.Row, text string) (string, error) {
	value, err := v.Canonical(text)
	if err != nil && row != nil {
		if word := strings.ToLower(strings.TrimSpace(text)); slices.Contains(row.Words, word) {
			return word, nil
		}
	}
	return value, err
}

// rowWithWord returns a row that takes a text which package config refuses, or nil.
func rowWithWord(v envvar.Var, name, text string) *release.Row {
	for _, row := range release.Rows(name) {
		if len(row.Words) == 0 {
			continue
		}
		if value, err := canonical(v, row, text); err == nil && slices.Contains(row.Words, value) {
			return row
		}
	}
	return nil
}
