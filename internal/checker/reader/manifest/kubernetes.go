package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

type kubernetes struct {
	*interpolate.Expander
	stores map[[2]string]*store // by label and namespace
	sole   map[string]*store    // by label, or nil if several have it
	// patched means that a template or Kustomize may add to the containers.
	patched bool
	// planned holds what an operator makes of a container, for each part of a job that has it.
	planned map[*node][]fact.Launch
	jobs    int
	// overSSH is the launcher of an MPIJob whose mpirun is Open MPI's, and reaches the workers over ssh.
	overSSH *node
}

// store is a ConfigMap or a Secret. Of a Secret only the keys are read.
type store struct {
	label string
	at    value.Span
	data  interpolate.Env
	left  interpolate.Env // what no container takes
}

func readKubernetes(x *interpolate.Expander, f *fact.File, objects []*node) {
	k := &kubernetes{
		Expander: x, stores: map[[2]string]*store{}, sole: map[string]*store{}, planned: map[*node][]fact.Launch{},
		patched: strings.Contains(f.Text, "{{") || x.Tree.Exists(beside(f.Start(), "kustomization.yaml")),
	}
	stores := k.findStores(objects)
	for _, object := range objects {
		k.walk(object, absent)
	}
	hasContainers := len(k.Launches) > 0
	for _, s := range stores {
		if hasContainers { // one of another file may take them
			k.MayLose(fact.Barrier{Kind: fact.UnusedStore, Who: s.label, At: s.at}, s.left.Variables()...)
		} else if k.FollowsAny(s.data) {
			x.Launch(fact.Launch{Program: s.label, At: s.at, Role: fact.Program}, s.data, nil)
		}
	}
}

func (k *kubernetes) findStores(objects []*node) (all []*store) {
	for _, object := range objects {
		all = append(append(all, k.findStores(object.items)...), k.findStores(object.get("items").items)...)
		kind, metadata := object.get("kind").Value, object.get("metadata")
		if kind != "ConfigMap" && kind != "Secret" {
			continue
		}
		s := &store{label: kind + " " + metadata.get("name").Value, at: object.at}
		for _, f := range slices.Concat(object.get("data").fields, object.get("stringData").fields) {
			e := f.entry()
			if kind == "Secret" {
				e.Text = value.Unknown(value.Stored.Of("the "+s.label, e.At))
			} else if k.Follows(e.Name) || !k.Mentions(e.Text) { // or else it is a script, for the scanner
				k.mustBeString(e, f.value)
				e = k.Expand(e, interpolate.ConfigMap, nil)
			}
			k.Record(e, f.value.path())
			s.data.Set(e)
			s.left.Set(e)
		}
		all, k.stores[[2]string{s.label, metadata.get("namespace").Value}] = append(all, s), s
		if _, several := k.sole[s.label]; several {
			k.sole[s.label] = nil
		} else {
			k.sole[s.label] = s
		}
	}
	return all
}

// containerLists gives the role of the containers under each key.
var containerLists = map[string]fact.Role{
	"containers": fact.Job, "initContainers": fact.Helper, "ephemeralContainers": fact.Helper,
}

// walk finds the containers of an object by their shape, so that custom resources need no list. Outside any
// object, an image with an env may as well be a chart's values, or the saved configuration of a run.
func (k *kubernetes) walk(n, object *node) {
	if object != absent && n.has("image") && (n.get("env").items != nil || n.get("envFrom").items != nil) {
		k.container(n, object, fact.Job)
		return
	}
	if n.has("kind") || n.get("metadata").has("namespace") {
		object = n
	}
	k.plan(n, object)
	first := len(k.Launches)
	for _, item := range n.items {
		k.walk(item, object)
	}
	for _, f := range n.fields {
		role, listed := containerLists[f.key.Value]
		if !listed || f.value.items == nil {
			k.walk(f.value, object)
			continue
		}
		for _, item := range f.value.items {
			k.container(item, object, role)
		}
	}
	mayBeMeant := func(l fact.Launch) bool { return l.Role != fact.Helper && (len(l.Env) > 0 || l.IsOpen()) }
	if pod := k.Launches[first:]; n.has("containers") && n.has("initContainers") && !slices.ContainsFunc(pod, mayBeMeant) {
		for _, l := range pod {
			k.MayLose(fact.Barrier{Kind: fact.InitContainer}, l.Env...)
		}
	}
	// A custom resource may well have an env that is level with its containers.
	if n.has("containers") && slices.Contains([]string{"v1", "apps/v1", "batch/v1"}, object.get("apiVersion").Value) {
		k.Lose(fact.Barrier{Kind: fact.NoContainer}, k.withEnv(nil, n, object).Variables()...)
	}
}

func (k *kubernetes) container(n, object *node, role fact.Role) {
	if k.Err() != nil || n.fields == nil {
		return
	}
	own := fact.Launch{Role: role}
	if plans := k.planned[n]; len(plans) > 0 {
		own, k.planned[n] = plans[0], plans[1:]
	}
	own.Program = strings.TrimSpace(own.Program + " container " + n.get("name").Value)
	own.At, own.Sealed = n.at, n.has("image") && !k.patched // one with no image is a patch
	env := interpolate.Env{}
	for _, from := range n.get("envFrom").items {
		own.Open = cmp.Or(k.envFrom(env, from, object), own.Open)
	}
	env = k.withEnv(env, n, object)
	if n == k.overSSH {
		env.Set(interpolate.Entry{Name: "OMPI_MCA_orte_default_hostfile", At: n.at, Text: value.Computed("hosts", n.at)})
	}
	var argv []value.Text
	for _, word := range commandOf(n) {
		argv = append(argv, k.Text(interpolate.Placed(word.text(), word.at), interpolate.PodCommand, env.Lookup))
	}
	k.Launch(own, env, argv)
}

func commandOf(n *node) []*node { return slices.Concat(n.get("command").items, n.get("args").items) }

// source returns the one of two references that is given, the label of its store, and that store or nil.
func (k *kubernetes) source(from *node, suffix string, object *node) (ref *node, label string, found *store) {
	ref, label = from.get("configMap"+suffix), "ConfigMap "
	if ref == absent {
		ref, label = from.get("secret"+suffix), "Secret "
	}
	label += ref.get("name").Value
	namespace := object.get("metadata", "namespace").Value
	if namespace == "" { // kubectl must then be given the store's
		found = k.sole[label]
	}
	return ref, label, cmp.Or(found, k.stores[[2]string{label, namespace}], k.stores[[2]string{label}])
}

// renamed returns the entry of a store under the name that a container gives it.
func (k *kubernetes) renamed(e interpolate.Entry, name string) interpolate.Entry {
	if k.Spend(interpolate.ItemSize, e.At) && name != e.Name {
		k.Claim(e.At, fact.Reads)
		e.Name, e.Text = name, e.Text.With(value.Borrowed)
		k.Record(e, fact.Indirect)
	}
	return e
}

// envFrom adds the variables of a store, or returns why settings may be missing.
func (k *kubernetes) envFrom(env interpolate.Env, from, object *node) (open value.Reason) {
	prefix := from.get("prefix")
	k.ClaimText(prefix.text(), fact.PassesOn)
	ref, label, found := k.source(from, "Ref", object)
	if ref == absent {
		label = "source of this envFrom"
	}
	if found == nil {
		return k.Gap(fact.AbsentStore, from.at, value.UnreadFile.Of(label, from.at))
	}
	for _, v := range found.data.Variables() {
		env.Set(k.renamed(found.data[v.Name], prefix.Value+v.Name))
		delete(found.left, prefix.Value+v.Name)
	}
	return open
}

// withEnv adds the items of a node's env to some variables.
func (k *kubernetes) withEnv(env interpolate.Env, n, object *node) interpolate.Env {
	for _, item := range n.get("env").items {
		content, from := item.get("value"), item.get("valueFrom")
		switch e := interpolate.Named(item.get("name").text(), content.text()); {
		case e.Name == "" || strings.ContainsAny(e.Name, "={$") || content.Content != nil: // it is left to the scanner
		case content.Value == "" && !from.null():
			env.Set(k.valueFrom(e, from, object))
		default:
			if !from.null() {
				k.Flaw(fact.Flaw{Kind: fact.ValueAndSource, At: e.At, Name: e.Name})
			}
			k.mustBeString(e, content)
			e = k.Expand(e, interpolate.PodEnv, env.Lookup)
			// A merge key may give the value to an item of another name.
			content.lent = content.lent || item.Anchor != "" || content.at.Start < item.at.Start
			k.Record(e, content.path())
			env.Set(e)
		}
	}
	return env
}

func (k *kubernetes) valueFrom(e interpolate.Entry, from, object *node) interpolate.Entry {
	ref, label, found := k.source(from, "KeyRef", object)
	key := ref.get("key")
	k.Claim(e.At, fact.PassesOn)
	k.ClaimText(key.text(), fact.PassesOn)
	if key.Value != e.Name {
		k.ClaimText(key.text(), fact.Reads)
	}
	if found != nil {
		if stored, has := found.data[key.Value]; has {
			delete(found.left, key.Value)
			return k.renamed(stored, e.Name)
		} else if ref.get("optional").Value != "true" {
			k.Flaw(fact.Flaw{Kind: fact.LackingKey, At: e.At, Name: e.Name, Subject: label})
		}
	}
	source := "the " + label + ", whose key is not in this file"
	if ref == absent {
		source = "a field of the pod"
	}
	e.Text = value.Unknown(value.Stored.Of(source, e.At))
	k.Record(e, fact.Straight)
	return e
}

var boolean = lazy.Regexp(`(?i)^(y|yes|n|no|on|off)$`)

// mustBeString records a value that kubectl, which reads YAML 1.1, takes for a number or a boolean.
func (k *kubernetes) mustBeString(e interpolate.Entry, n *node) {
	kind := map[string]string{"!!int": "number", "!!float": "number", "!!bool": "boolean"}[n.Tag]
	if n.Style == 0 && boolean().MatchString(n.Value) {
		kind = "boolean"
	}
	if kind != "" {
		k.Flaw(fact.Flaw{Kind: fact.Unquoted, At: e.Text.At(), Name: e.Name, Subject: kind, Value: e.Text})
	}
}
