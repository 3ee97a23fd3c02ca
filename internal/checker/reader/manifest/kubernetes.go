package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// The syntax of a ConfigMap's value, of a container's command, and of its env.
var (
	storeSyntax   = interpolate.Syntax{template, interpolate.Placeholder("${", "}", value.Unsubstituted)}
	commandSyntax = interpolate.Syntax{template, interpolate.Sequence("$$", "$"), interpolate.PodReference}
	envSyntax     = slices.Concat(commandSyntax, storeSyntax)
)

type kubernetes struct {
	*interpolate.Expander
	stores map[string][]*store // by label
	taken  map[value.Span]bool // the keys of stores that a container gets
	// patched means that a template or Kustomize may add to the containers.
	patched bool
	// planned holds what an operator makes of a container, for each part of a job that has it.
	planned map[*node][]plan
	jobs    int
}

// store is a ConfigMap or a Secret. Of a Secret only the keys are read.
type store struct {
	label, namespace string
	at               value.Span
	data             interpolate.Env
}

func readKubernetes(x *interpolate.Expander, f *fact.File, objects []*node) {
	k := &kubernetes{Expander: x, stores: map[string][]*store{}, taken: map[value.Span]bool{}, planned: map[*node][]plan{}}
	k.patched = strings.Contains(f.Text, "{{") || k.Tree.Exists(beside(interpolate.Start(f), "kustomization.yaml"))
	stores := k.findStores(objects)
	for _, object := range objects {
		k.walk(object, absent)
	}
	// A container of another file may take what is left. In a file with no containers, it is the launch.
	var left interpolate.Env
	own := fact.Launch{Role: fact.Program}
	for _, s := range stores {
		for _, v := range s.data.Variables() {
			if k.taken[v.At] || !k.Follows(v.Name) {
				continue
			}
			left.Set(s.data[v.Name])
			own.Program, own.At = s.label, s.at
			if len(k.Launches) > 0 {
				k.MayLose(s.data[v.Name], fact.Barrier{Kind: fact.UnusedStore, Who: s.label, At: s.at})
			}
		}
	}
	if left != nil && len(k.Launches) == 0 {
		container.Launch(x, own, left, nil)
	}
}

func (k *kubernetes) findStores(objects []*node) (all []*store) {
	for _, object := range objects {
		all = append(append(all, k.findStores(object.items)...), k.findStores(object.get("items").items)...)
		kind, metadata := object.get("kind").String(), object.get("metadata")
		if kind != "ConfigMap" && kind != "Secret" {
			continue
		}
		s := &store{label: kind + " " + metadata.get("name").String(), namespace: metadata.get("namespace").String(), at: object.at}
		for _, f := range slices.Concat(object.get("data").fields, object.get("stringData").fields) {
			e := interpolate.Named(f.key.text(), f.value.text())
			if kind == "Secret" {
				e.Text = value.Unknown(value.Reason{Cause: value.Stored, Subject: "the " + s.label, At: e.At})
			} else if k.Follows(e.Name) || !k.HasMention(e.Text) { // or else it is a script, for the scanner
				k.mustBeString(e, f.value)
				e = k.Expand(e, storeSyntax, nil)
			}
			k.Record(e, f.value.path())
			s.data.Set(e)
		}
		all, k.stores[s.label] = append(all, s), append(k.stores[s.label], s)
	}
	return all
}

// containerLists gives the role of the containers under each key.
var containerLists = map[string]fact.Role{
	"containers": fact.Job, "initContainers": fact.Helper, "ephemeralContainers": fact.Helper,
}

// walk finds the containers of an object by their shape, so that custom resources need no list.
func (k *kubernetes) walk(n, object *node) {
	if n.has("image") && (n.get("env").items != nil || n.get("envFrom").items != nil) {
		k.container(n, object, fact.Job)
		return
	}
	if n.has("kind") || n.get("metadata").has("namespace") {
		object = n
	}
	k.plan(n, object)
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
	// A custom resource may well have an env that is level with its containers.
	if n.has("containers") && slices.Contains([]string{"v1", "apps/v1", "batch/v1"}, object.get("apiVersion").Value) {
		for _, item := range n.get("env").items {
			e := k.Expand(interpolate.Named(item.get("name").text(), item.get("value").text()), storeSyntax, nil)
			k.Lose(e, fact.Barrier{Kind: fact.NoContainer, At: e.At})
			if item.has("value") {
				k.Record(e, fact.Indirect)
			}
		}
	}
}

func (k *kubernetes) container(n, object *node, role fact.Role) {
	if k.Err() != nil || n.fields == nil {
		return
	}
	p := plan{Launch: fact.Launch{Role: role}}
	if plans := k.planned[n]; len(plans) > 0 {
		p, k.planned[n] = plans[0], plans[1:]
	}
	p.Program = strings.TrimSpace(p.Program + " container " + n.get("name").String())
	p.At, p.Sealed = n.at, n.has("image") && !k.patched // one with no image is a patch
	var env interpolate.Env
	for _, from := range n.get("envFrom").items {
		p.Open = cmp.Or(k.envFrom(&env, from, object), p.Open)
	}
	for _, item := range n.get("env").items {
		name, content := item.get("name"), item.get("value")
		if name.String() != "" && !strings.ContainsAny(name.Value, "={$") && content.Content == nil { // or else it is for the scanner
			env.Set(k.variable(interpolate.Named(name.text(), content.text()), item, object, env))
		}
	}
	if p.hasHostFile {
		env.Set(interpolate.Entry{Name: "OMPI_MCA_orte_default_hostfile", At: n.at, Text: value.Computed("/etc/mpi/hostfile", n.at)})
	}
	var argv []value.Text
	for _, word := range commandOf(n) {
		argv = append(argv, k.Expand(interpolate.Entry{Text: interpolate.Placed(word.text(), word.at)}, commandSyntax, env.Lookup).Text)
	}
	container.Launch(k.Expander, p.Launch, env, argv)
}

func commandOf(n *node) []*node { return slices.Concat(n.get("command").items, n.get("args").items) }

// source returns the label of the store that a reference names, the last such store that an object would get or
// nil, and the reference. An object with no namespace may be applied to any.
func (k *kubernetes) source(configMap, secret, object *node) (label string, found *store, ref *node) {
	label, ref = "ConfigMap "+configMap.get("name").String(), configMap
	if ref == absent {
		label, ref = "Secret "+secret.get("name").String(), secret
	}
	k.Spend(len(k.stores[label]), ref.at)
	namespace := object.get("metadata", "namespace").String()
	for _, s := range k.stores[label] {
		if s.namespace == namespace || (s.namespace == "" || namespace == "") && (found == nil || found.namespace != namespace) {
			found = s
		}
	}
	return label, found, ref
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
func (k *kubernetes) envFrom(env *interpolate.Env, from, object *node) value.Reason {
	prefix := from.get("prefix")
	k.ClaimAll(prefix.text(), fact.PassesOn)
	label, found, ref := k.source(from.get("configMapRef"), from.get("secretRef"), object)
	if found != nil {
		for _, v := range found.data.Variables() {
			env.Set(k.renamed(found.data[v.Name], prefix.String()+v.Name))
			k.taken[v.At] = k.taken[v.At] || prefix.String() == ""
		}
	} else if ref != absent {
		return k.Gap(fact.AbsentStore, ref.at, value.Reason{Cause: value.UnreadFile, Subject: label, At: ref.at})
	}
	return value.Reason{}
}

// variable returns what an item of env comes to, given its name and value as written.
func (k *kubernetes) variable(e interpolate.Entry, item, object *node, env interpolate.Env) interpolate.Entry {
	if from := item.get("valueFrom"); !from.null() {
		if e.Text.Size() == 0 {
			return k.valueFrom(e, from, object)
		}
		k.Flaw(fact.Flaw{Kind: fact.ValueAndSource, At: e.At, Name: e.Name})
	}
	k.mustBeString(e, item.get("value"))
	e = k.Expand(e, envSyntax, env.Lookup)
	k.Record(e, item.get("value").path())
	return e
}

func (k *kubernetes) valueFrom(e interpolate.Entry, from, object *node) interpolate.Entry {
	label, found, ref := k.source(from.get("configMapKeyRef"), from.get("secretKeyRef"), object)
	key := ref.get("key")
	k.Claim(e.At, fact.PassesOn)
	k.ClaimAll(key.text(), fact.PassesOn)
	if key.Value != e.Name {
		k.ClaimAll(key.text(), fact.Reads)
	}
	var source string
	switch {
	case ref == absent:
		source = "the pod's " + cmp.Or(from.get("fieldRef", "fieldPath").String(), "resources")
	case found == nil:
		source = "the " + label + ", which is not in this file"
	case found.data[key.Value].Name != "":
		k.taken[found.data[key.Value].At] = true
		return k.renamed(found.data[key.Value], e.Name)
	default:
		source = "a key that the " + label + " lacks"
		if ref.get("optional").Value != "true" {
			k.Flaw(fact.Flaw{Kind: fact.LackingKey, At: e.At, Name: e.Name, Subject: label})
		}
	}
	e.Text = value.Unknown(value.Reason{Cause: value.Stored, Subject: source, At: e.At})
	k.Record(e, fact.Straight)
	return e
}

// oldBooleans are those of YAML 1.1, which kubectl reads.
var oldBooleans = []string{
	"y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF",
}

// mustBeString records a value that kubectl takes for a number or a boolean.
func (k *kubernetes) mustBeString(e interpolate.Entry, n *node) {
	flaw := fact.Flaw{Kind: fact.Unquoted, At: e.Text.At(), Name: e.Name, Subject: "number", Value: e.Text}
	if n.Tag == "!!bool" || n.Style == 0 && slices.Contains(oldBooleans, n.Value) {
		flaw.Subject = "boolean"
	} else if n.Tag != "!!int" && n.Tag != "!!float" {
		return
	}
	k.Flaw(flaw)
}
