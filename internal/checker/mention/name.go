package mention

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Relevant reports whether a name is a setting's, or could be mistaken for one, or
// bears on one.
func Relevant(name string) bool {
	kind := identified(name).Kind
	return kind != config.NameUnrelated && kind != config.NameForeign || name == release.RCCLSwitch
}

// remembered holds answers of config.Identify, whose search for a near name is slow.
// The files of a repository repeat the same few hundred names.
var remembered struct {
	sync.Map // from a name to its config.NameInfo
	stored   atomic.Uint32
}

func identified(name string) config.NameInfo {
	if len(name) > longest || !Possible(name) {
		return config.Identify(name)
	}
	if info, ok := remembered.Load(name); ok {
		return info.(config.NameInfo)
	}
	if remembered.stored.Add(1)%(1<<14) == 0 {
		remembered.Clear()
	}
	info := config.Identify(strings.Clone(name)) // or it would keep the whole file
	remembered.Store(info.Name, info)
	return info
}
