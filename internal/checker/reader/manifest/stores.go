package manifest

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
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
	namespace string
	at        value.Span
	data      map[string]field
	keys      []string
	used      map[string]bool
}

type storeID struct{ kind, name string }

func (id storeID) String() string { return id.kind + " " + id.name }

// find returns the last store that a workload would get, or nil. An object with no namespace may be applied to any.
func (k *kubernetes) find(id storeID, namespace string) (found *store) {
	k.Spend(len(k.byID[id]), interpolate.Start(k.Files[0]))
	for _, s := range k.byID[id] {
		if s.namespace == namespace || (s.namespace == "" || namespace == "") && (found == nil || found.namespace != namespace) {
			found = s
		}
	}
	return found
}

func (k *kubernetes) findStores(objects []*node) {
	for _, object := range objects {
		k.findStores(object.items)
		k.findStores(object.get("items").items)
		id := storeID{object.get("kind").String(), object.get("metadata", "name").String()}
		if id.kind != configMap && id.kind != secret {
			continue
		}
		s := &store{storeID: id, namespace: object.get("metadata", "namespace").String(), at: object.at}
		s.data, s.used = map[string]field{}, map[string]bool{}
		for _, f := range slices.Concat(object.get("data").fields, object.get("stringData").fields) {
			s.data[f.key.String()], s.keys = f, append(s.keys, f.key.String())
		}
		k.stores, k.byID[id] = append(k.stores, s), append(k.byID[id], s)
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
		if k.Follows(name) || !k.HasMention(e.Text) { // or else it is a script, for the scanner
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
	for _, s := range k.stores {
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
