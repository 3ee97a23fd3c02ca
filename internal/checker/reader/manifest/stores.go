package manifest

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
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
		for _, f := range object.get("data").overridden {
			if id.kind == configMap {
				k.outOfReach(unsubstituted(job.Var{Name: f.key.text(), Value: f.value.value()}))
			}
		}
		for _, f := range slices.Concat(object.get("data").fields, object.get("stringData").fields) {
			s.data[f.key.text()], s.keys = f, append(s.keys, f.key.text())
		}
		if k.byID[id] == nil {
			k.byID[id] = map[string]*store{}
		}
		k.stores, k.byID[id][s.namespace], k.latest[id] = append(k.stores, s), s, s
	}
}

// store returns the one that a workload would get, or nil. An object with no
// namespace may be applied to any.
func (k *kubernetes) store(id storeID, namespace string) *store {
	if namespace == "" {
		return cmp.Or(k.byID[id][""], k.latest[id])
	}
	return cmp.Or(k.byID[id][namespace], k.byID[id][""])
}

// stored returns the variable that one of a store's keys gives.
func (k *kubernetes) stored(s *store, key, name string) job.Var {
	f := s.data[key]
	s.used[key] = true
	if name != key || f.value.value().Pos != f.key.pos || s.kind == secret {
		k.claim(f.key)
	}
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
				k.seen, last = append(k.seen, v), s
				all.Set(v)
				if len(k.job.Launches) > 0 && job.IsSetting(key) {
					k.report(finding.Note, finding.Unresolved, v, "%s may not reach the job: no container in this file takes it from the %s %s", key, s.kind, s.name)
				}
			}
		}
	}
	if last == nil || len(k.job.Launches) > 0 {
		return
	}
	k.job.Launches = []job.Launch{{Label: last.kind + " " + last.name, Pos: last.object.pos, Vars: all.All()}}
}
