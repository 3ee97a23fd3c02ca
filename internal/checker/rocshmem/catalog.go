// Package rocshmem holds all that the checker knows of rocSHMEM: the catalog of its variables,
// the effective settings of a launch, and the rules that rest on its C++ library's releases.
package rocshmem

import (
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

const (
	// Prefix starts the name of each setting.
	Prefix = "ROCSHMEM_"
	// Owner is that of each name of the [Catalog].
	Owner = "rocSHMEM"
	// OwnCategory is that of the variables which a release has, and package config has not.
	OwnCategory = "release"

	heapSize = Prefix + "HEAP_SIZE"
	rocmPath = "ROCM_PATH" // the folder of the ROCm that a process runs
)

// Catalog lists the variables that package config or any release of the C++ library reads.
type Catalog struct{}

// Prefixes implements [catalog.Catalog]. The first is today's, and the others are those of former names.
func (Catalog) Prefixes() []string {
	return []string{Prefix, "ROC_SHMEM_", "RO_NET_", release.RCCLSwitch}
}

// Modules implements [catalog.WithModules], with the libraries that are built on rocSHMEM.
func (Catalog) Modules() []string { return []string{"rocSHMEM", "DeepEP", "Triton-dist"} }

// Lookup implements [catalog.Catalog].
func (Catalog) Lookup(name string) (envvar.Var, bool) { return Declared(name) }

// Identify implements [catalog.Catalog].
func (Catalog) Identify(name string) catalog.Name {
	switch name {
	case release.RCCLSwitch:
		return catalog.Name{Kind: catalog.Context, Owner: Owner}
	case rocmPath:
		return catalog.Name{Kind: catalog.Clue, Owner: Owner}
	}
	switch info := config.Identify(name); info.Kind {
	case config.NameUnrelated:
		return catalog.Name{}
	case config.NameForeign:
		return catalog.Name{Kind: catalog.Foreign}
	case config.NameUnknown:
		return catalog.Name{Kind: catalog.Unknown, Owner: Owner, Meant: info.Current, Slip: info.Slip}
	default:
		return catalog.Name{Kind: catalog.Setting, Owner: Owner}
	}
}

// IdentifyTyped says what a name is that someone typed in any case, with or without the prefix.
// It prefers the name as it stands: RO_NET_CPU_QUEUE is a former name.
func IdentifyTyped(typed string) config.NameInfo {
	upper := strings.ToUpper(strings.ReplaceAll(typed, "-", "_"))
	for _, n := range config.Names() {
		if strings.EqualFold(n.Name, upper) || strings.EqualFold(n.Name, Prefix+upper) {
			return n
		}
	}
	return config.Identify(Prefix + strings.TrimPrefix(upper, Prefix))
}

// ownTypes lends its types to the variables of OwnCategory. Each is named as its parser's Type.
type ownTypes struct {
	Bool     bool        `env:"bool" pes:"any" readBy:"cxx"`
	Size     envvar.Size `env:"size" pes:"any" readBy:"cxx"`
	Unsigned uint64      `env:"unsigned" pes:"any" readBy:"cxx"`
	Signed   int32       `env:"signed" pes:"any" readBy:"cxx"`
	String   string      `env:"string" trim:"true" pes:"any" readBy:"cxx"`
}

var ownRegistry = sync.OnceValues(func() (*envvar.Registry[ownTypes], error) { return envvar.NewRegistry[ownTypes]("") })

// Declared returns the variable of a name that package config or any release reads.
func Declared(name string) (envvar.Var, bool) {
	v, ours := config.Registry().Lookup(name)
	history := release.Rows(name)
	if ours || history == nil {
		return v, ours
	}
	last := history[len(history)-1]
	types, _ := ownRegistry() // any test finds a fault in its tags
	v, typed := types.Lookup(last.Parser.Type)
	v.Name, v.Category, v.Description, v.Default = name, OwnCategory, last.Remark, ""
	return v, typed
}

// isOurs reports whether package config reads a name.
func isOurs(name string) bool {
	_, ok := config.Registry().Lookup(name)
	return ok
}

// canonical is [envvar.Var.Canonical], but also takes the words that only these rows have. A row may be nil.
func canonical(v envvar.Var, text string, rows ...*release.Row) (string, error) {
	value, err := v.Canonical(text)
	word := strings.ToLower(strings.TrimSpace(text))
	for _, row := range rows {
		if err != nil && row != nil && slices.Contains(row.Words, word) {
			return word, nil
		}
	}
	return value, err
}

var judge = rules.Judge{Catalog: Catalog{}}

// Subjects returns variables as rules and output see them.
func Subjects(env []fact.Variable) rules.Vars { return judge.Subjects(env) }
