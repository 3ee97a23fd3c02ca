package manifest

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const (
	configMap = "ConfigMap"
	secret    = "Secret"
)

// store is a ConfigMap or a Secret. Of a Secret only the keys are read.
type store struct {
	storeID
	at   value.Span
	data map[string]field
	keys []string
	used map[string]bool
}

type storeID struct{ kind, name string }

func (id storeID) String() string { return id.kind + " " + id.name }

// stores are those of a file.
type stores struct {
	all []*store
	// byID holds the last store of each namespace, and latest that of all namespaces.
	byID   map[storeID]map[string]*store
	latest map[storeID]*store
}

// find returns the one that a workload would get, or nil. An object with no
// namespace may be applied to any.
func (s *stores) find(id storeID, namespace string) *store {
	if namespace == "" {
		return cmp.Or(s.byID[id][""], s.latest[id])
	}
	return cmp.Or(s.byID[id][namespace], s.byID[id][""])
}

func (k *kubernetes) findStores(objects []*node) {
	for _, object := range objects {
		k.findStores(object.items)
		k.findStores(object.get("items").items)
		id := storeID{object.get("kind").String(), object.get("metadata", "name").String()}
		if id.kind != configMap && id.kind != secret {
			continue
		}
		for _, f := range object.get("data").overridden {
			if id.kind == configMap {
				k.Record(entry(f.key, k.unsubstituted(f.value.text())), fact.Indirect)
			}
		}
		s := &store{storeID: id, at: object.at, data: map[string]field{}, used: map[string]bool{}}
		for _, f := range slices.Concat(object.get("data").fields, object.get("stringData").fields) {
			s.data[f.key.String()], s.keys = f, append(s.keys, f.key.String())
		}
		if k.byID[id] == nil {
			k.byID[id] = map[string]*store{}
		}
		k.all, k.latest[id] = append(k.all, s), s
		k.byID[id][object.get("metadata", "namespace").String()] = s
	}
}

// take records and returns the variable that one of a store's keys gives under a name.
func (k *kubernetes) take(s *store, key, name string) interpolate.Entry {
	f := s.data[key]
	s.used[key] = true
	e := interpolate.Entry{Name: name, At: f.key.span()}
	if s.kind == secret {
		e.Text = value.Unknown(value.Reason{Cause: value.Stored, Subject: "the " + s.String(), At: e.At})
	} else {
		e.Text = f.value.text()
		k.Spend(e.Text.Size(), e.At)
		k.mustBeString(e, f.value)
		if k.Follows(name) || !container.Mentions(f.value.file, e.Text) { // or else it is a script, for the scanner
			e.Text = k.unsubstituted(e.Text)
		}
	}
	if name == key {
		k.Record(e, fact.Straight)
		return e
	}
	k.Claim(e.At, fact.Reads)
	e.Text = e.Text.With(value.Borrowed)
	k.Record(e, fact.Indirect)
	return e
}

func (k *kubernetes) envFrom(s *scope, kind string, ref, prefix *node) {
	if ref.absent() {
		return
	}
	k.ClaimAll(prefix.text(), fact.PassesOn)
	id := storeID{kind, ref.get("name").String()}
	found := k.find(id, s.namespace)
	if found == nil {
		s.partial = true
		if k.MayStartName(prefix.String()) {
			s.open = k.Gap(fact.AbsentStore, ref.at, value.Reason{Cause: value.UnreadFile, Subject: id.String(), At: ref.at})
		}
		return
	}
	for _, key := range found.keys {
		if !k.Spend(interpolate.ItemSize, ref.at) {
			return
		}
		e := k.take(found, key, prefix.String()+key)
		s.Set(e)
		if k.Follows(key) && !k.Follows(e.Name) {
			k.Lose(k.take(found, key, key), fact.Barrier{Kind: fact.Prefixed, Who: e.Name, At: prefix.at})
		}
	}
}

func (k *kubernetes) valueFrom(s *scope, name, from *node) {
	kind, ref := configMap, from.get("configMapKeyRef")
	if ref.absent() {
		kind, ref = secret, from.get("secretKeyRef")
	}
	id, key := storeID{kind, ref.get("name").String()}, ref.get("key")
	e := entry(name, nil)
	k.Claim(e.At, fact.PassesOn)
	if key.String() == e.Name {
		k.ClaimAll(key.text(), fact.PassesOn)
	} else {
		k.ClaimAll(key.text(), fact.Reads)
	}
	why := value.Reason{Cause: value.Stored, At: e.At}
	switch found := k.find(id, s.namespace); {
	case ref.absent():
		why.Subject = "the pod's " + cmp.Or(from.get("fieldRef", "fieldPath").String(), "resources")
	case found == nil:
		why.Subject = "the " + id.String() + ", which is not in this file"
	case found.data[key.String()].key != nil:
		s.Set(k.take(found, key.String(), e.Name))
		return
	case ref.get("optional").String() == "true":
		e.Text = value.Unknown(value.Reason{Cause: value.MissingKey, At: e.At})
		k.Lose(e, fact.Barrier{Kind: fact.OptionalKey, Who: id.String(), At: key.at})
		return
	default:
		k.Flaw(fact.Flaw{Kind: fact.LackingKey, At: e.At, Name: e.Name, Subject: id.String()})
		why.Cause = value.MissingKey
	}
	e.Text = value.Unknown(why)
	k.Record(e, fact.Straight)
	s.Set(e)
}

// unusedStores records the settings that no container takes, since one in another file may.
// In a file with no containers they are its launch.
func (k *kubernetes) unusedStores() {
	var unused interpolate.Env
	var last *store
	for _, s := range k.all {
		for _, key := range s.keys {
			if s.used[key] || !k.Follows(key) {
				continue
			}
			e := k.take(s, key, key)
			unused.Set(e)
			last = s
			if len(k.Launches) > 0 {
				k.MayLose(e, fact.Barrier{Kind: fact.UnusedStore, Who: s.String(), At: s.at})
			}
		}
	}
	if last != nil && len(k.Launches) == 0 {
		k.Launches = []fact.Launch{{Program: last.String(), At: last.at, Role: fact.Program, Env: unused.Variables()}}
	}
}
