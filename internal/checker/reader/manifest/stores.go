package manifest

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
)

const (
	configMap = "ConfigMap"
	secret    = "Secret"
)

// store is a ConfigMap or a Secret. Of a Secret only the keys are read.
type store struct {
	storeID
	object    *node
	namespace string
	data      map[string]field
	keys      []string
	used      map[string]bool
}

type storeID struct{ kind, name string }

func (k *kubernetes) findStores(objects []*node) {
	for _, object := range objects {
		k.findStores(object.items)
		k.findStores(object.get("items").items)
		metadata := object.get("metadata")
		id := storeID{object.get("kind").text(), metadata.get("name").text()}
		if id.kind != configMap && id.kind != secret {
			continue
		}
		s := &store{storeID: id, object: object, namespace: metadata.get("namespace").text(), data: map[string]field{}, used: map[string]bool{}}
		for _, f := range slices.Concat(k.fields(object.get("data")), k.fields(object.get("stringData"))) {
			s.data[f.key.text()], s.keys = f, append(s.keys, f.key.text())
		}
		k.stores, k.byID[id] = append(k.stores, s), append(k.byID[id], s)
	}
}

// store returns the one that a workload would get, or nil. An object with no
// namespace may be applied to any.
func (k *kubernetes) store(id storeID, namespace string) *store {
	var found *store
	for _, s := range slices.Backward(k.byID[id]) {
		if s.namespace == namespace {
			return s
		}
		if found == nil && (s.namespace == "" || namespace == "") {
			found = s
		}
	}
	return found
}

// stored returns the variable that one of a store's keys gives.
func (k *kubernetes) stored(s *store, key, name string) job.Var {
	f := s.data[key]
	s.used[key] = true
	k.take(f.key)
	if s.kind == secret {
		return job.Var{Name: name, Value: job.Value{Pos: f.key.pos}, Unresolved: "comes from the Secret " + s.name}
	}
	v := job.Var{Name: name, Value: f.value.value()}
	k.mustBeString(v, f.value, key)
	return unsubstituted(v)
}

// unusedStores keeps the settings that no container takes, since one in another
// file may.
func (k *kubernetes) unusedStores() {
	var all interpolate.Env
	var last *store
	for _, s := range k.stores {
		for _, key := range s.keys {
			if !s.used[key] && job.Relevant(key) {
				v := k.stored(s, key, key)
				k.job.Aside, last = append(k.job.Aside, v), s
				all.Set(v)
			}
		}
	}
	if last == nil || len(k.job.Launches) > 0 {
		return
	}
	k.job.Launches = []job.Launch{{Label: last.kind + " " + last.name, Pos: last.object.pos, Vars: all.All()}}
	k.job.Aside = slices.DeleteFunc(k.job.Aside, func(v job.Var) bool {
		kept, _ := all.Get(v.Name)
		return kept.Pos == v.Pos
	})
}
