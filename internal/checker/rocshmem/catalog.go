// Package rocshmem holds all that the checker knows of rocSHMEM: the catalog of its variables,
// the effective settings of a launch, and the rules that rest on its C++ library's releases.
package rocshmem

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Prefix starts the name of each setting.
const Prefix = "ROCSHMEM_"

// Owner is that of each name of the [Catalog].
const Owner = "rocSHMEM"

// rocmPath holds the folder of the ROCm that a process runs.
const rocmPath = "ROCM_PATH"

// Catalog lists the variables that package config or any release of the C++ library reads.
type Catalog struct{}

// Prefixes implements [catalog.Catalog]. The first is today's, and the others are those of former names.
func (Catalog) Prefixes() []string {
	return []string{Prefix, "ROC_SHMEM_", "RO_NET_", release.RCCLSwitch}
}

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
	switch info := identify(name); info.Kind {
	case config.NameUnrelated:
		return catalog.Name{}
	case config.NameForeign:
		return catalog.Name{Kind: catalog.Foreign}
	case config.NameUnknown:
		return catalog.Name{Kind: catalog.Unknown, Meant: info.Current, Slip: info.Slip, Owner: Owner}
	case config.NameCurrent:
		return catalog.Name{Kind: catalog.Setting, Owner: Owner}
	default:
		return catalog.Name{Kind: catalog.Setting, Owner: Owner, Meant: info.Current}
	}
}

// identified holds answers of config.Identify, whose search for a near name is slow.
// The files of a repository repeat the same few hundred names.
var identified struct {
	sync.Map // from a name to its config.NameInfo
	stored   atomic.Uint32
}

func identify(name string) config.NameInfo {
	const longest, most = 200, 1 << 14
	if len(name) > longest {
		return config.Identify(name)
	}
	if info, ok := identified.Load(name); ok {
		return info.(config.NameInfo)
	}
	if identified.stored.Add(1)%most == 0 {
		identified.Clear()
	}
	info := config.Identify(strings.Clone(name)) // or it would keep the whole file
	identified.Store(info.Name, info)
	return info
}

// IdentifyTyped says what a name is that someone typed in any case, with or without the prefix.
// It prefers the name as it stands: RO_NET_CPU_QUEUE is a former name.
func IdentifyTyped(typed string) config.NameInfo {
	upper := strings.ToUpper(strings.ReplaceAll(typed, "-", "_"))
	if name := config.Identify(Prefix + upper); name.Kind == config.NameAlias {
		return name
	}
	for _, candidate := range []string{upper, Prefix + upper} {
		for _, n := range config.Names() {
			if strings.EqualFold(n.Name, candidate) {
				return n
			}
		}
	}
	if name := config.Identify(upper); name.Kind != config.NameUnrelated {
		return name
	}
	return config.Identify(Prefix + upper)
}

// Modules implements [catalog.WithModules], with the libraries that are built on rocSHMEM.
func (Catalog) Modules() []string { return []string{"rocSHMEM", "DeepEP", "Triton-dist"} }
