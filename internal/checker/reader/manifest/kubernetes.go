package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

type kubernetes struct {
	*source
	stores []*store
	byID   map[storeID][]*store
	// containers holds those that were met so far.
	containers   []started
	mayBeAddedTo *bool // by a template or by Kustomize; nil until it is asked
	// mpiLauncher is the container to which an operator gives Open MPI's host file.
	mpiLauncher *node
}

func newKubernetes(s *source, documents []*node) *kubernetes {
	k := &kubernetes{source: s, byID: map[storeID][]*store{}}
	k.findStores(documents)
	return k
}

// containerLists gives the role of the containers under each key.
var containerLists = map[string]fact.Role{
	"containers": fact.Job, "initContainers": fact.Helper, "ephemeralContainers": fact.Helper,
}

// walk finds containers by their shape, so that custom resources need no list.
func (k *kubernetes) walk(n *node, namespace string) {
	for _, item := range n.items {
		k.walk(item, namespace)
	}
	if n.fields == nil {
		return
	}
	if !n.get("image").absent() && (n.get("env").items != nil || n.get("envFrom").items != nil) {
		k.container(n, namespace, fact.Job)
		return
	}
	namespace = cmp.Or(n.get("metadata", "namespace").String(), namespace)
	if launcher := openMPILauncher(n); launcher != nil {
		k.mpiLauncher = launcher
	}
	before := len(k.containers)
	for _, f := range n.fields {
		role, listed := containerLists[f.key.String()]
		if !listed || f.value.items == nil {
			k.walk(f.value, namespace)
			continue
		}
		for _, item := range f.value.items {
			k.container(item, namespace, role)
		}
	}
	if parts := partsOf(n); parts != nil && len(k.containers) > before && k.Err() == nil {
		k.join(parts, k.containers[before:])
	}
}

// envOfPod finds an env that is level with the containers of one of Kubernetes' own
// workloads. A custom resource may well have such a field.
func (k *kubernetes) envOfPod(object *node) {
	spec := object.get("spec")
	switch object.get("apiVersion").String() + " " + object.get("kind").String() {
	case "v1 Pod":
	case "batch/v1 Job", "apps/v1 Deployment", "apps/v1 ReplicaSet", "apps/v1 StatefulSet", "apps/v1 DaemonSet":
		spec = spec.get("template", "spec")
	case "batch/v1 CronJob":
		spec = spec.get("jobTemplate", "spec", "template", "spec")
	default:
		return
	}
	for _, item := range spec.get("env").items {
		e := entry(item.get("name"), k.unsubstituted(item.get("value").text()))
		k.Lose(e, fact.Barrier{Kind: fact.NoContainer, At: e.At})
		if !item.get("value").absent() {
			k.Record(e, fact.Indirect)
		}
	}
}

// scope is a container's environment so far.
type scope struct {
	interpolate.Env
	namespace string
	partial   bool         // it may have variables that the file does not show
	open      value.Reason // and settings among them
}

func (k *kubernetes) container(n *node, namespace string, role fact.Role) {
	if k.Err() != nil || n.fields == nil {
		return
	}
	s := &scope{namespace: namespace}
	for _, from := range n.get("envFrom").items {
		k.envFrom(s, configMap, from.get("configMapRef"), from.get("prefix"))
		k.envFrom(s, secret, from.get("secretRef"), from.get("prefix"))
	}
	for _, item := range n.get("env").items {
		k.env(s, item)
	}
	if n == k.mpiLauncher {
		hostFile := value.Computed("/etc/mpi/hostfile", n.at)
		s.Set(interpolate.Entry{Name: "OMPI_MCA_orte_default_hostfile", At: n.at, Text: hostFile})
	}
	s.partial = true // operators and device plugins add variables, which a command sees
	var argv []value.Text
	for _, arg := range slices.Concat(n.get("command").items, n.get("args").items) {
		argv = append(argv, k.untemplated(k.expand(s, interpolate.Entry{Text: arg.text()})))
	}
	label, from := strings.TrimSpace("container "+n.get("name").String()), len(k.Launches)
	own := fact.Launch{Program: label, At: n.at, Role: role, Open: s.open, Sealed: k.isWhole(n)}
	container.Launch(k.Expander, own, &s.Env, argv)
	k.containers = append(k.containers, started{node: n, from: from, to: len(k.Launches)})
}

// isWhole reports whether a container is no patch, and no tool is in sight that may add to it.
func (k *kubernetes) isWhole(n *node) bool {
	if k.mayBeAddedTo == nil {
		k.mayBeAddedTo = new(strings.Contains(k.Files[0].Text, "{{") || k.Tree.Exists(beside(n.at, "kustomization.yaml")))
	}
	return !n.get("image").absent() && !*k.mayBeAddedTo
}

func (k *kubernetes) env(s *scope, item *node) {
	name, content, from := item.get("name"), item.get("value"), item.get("valueFrom")
	if name.String() == "" || strings.ContainsAny(name.String(), "={$") || content.depth > 0 {
		return // its mention is judged as it stands
	}
	if content.String() == "" && !from.null() {
		k.valueFrom(s, name, from)
		return
	}
	e := entry(name, content.text())
	if !from.null() {
		k.Flaw(fact.Flaw{Kind: fact.ValueAndSource, At: e.At, Name: e.Name})
	}
	k.mustBeString(e, content)
	e.Text = k.unsubstituted(k.expand(s, e))
	k.Record(e, fact.Straight)
	s.Set(e)
}

// serviceLink matches the variables that the kubelet adds for each Service.
var serviceLink = regexp.MustCompile(`_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT(_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)?)$`)

func (k *kubernetes) expand(s *scope, e interpolate.Entry) value.Text {
	return k.ExpandKubernetes(e.Text, interpolate.Scope{For: e, Lookup: func(name string) (value.Text, bool) {
		if text, set := s.Lookup(name); set || !interpolate.IsName(name) {
			return text, set
		}
		if s.partial || serviceLink.MatchString(name) {
			return value.Unknown(value.Reason{Cause: value.Outside, Subject: name, At: e.Text.At()}), true
		}
		k.Flaw(fact.Flaw{Kind: fact.KeptReference, At: e.Text.At(), Name: e.Name, Subject: name})
		return nil, false
	}})
}

// oldBooleans are those of YAML 1.1, which kubectl reads.
var oldBooleans = []string{
	"y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF",
}

// mustBeString records a value that kubectl takes for a number or a boolean.
func (k *kubernetes) mustBeString(e interpolate.Entry, n *node) {
	if !n.is(yaml.ScalarNode) {
		return
	}
	flaw := fact.Flaw{Kind: fact.Unquoted, At: e.Text.At(), Name: e.Name, Subject: "number", Value: e.Text}
	switch tag := n.source.ShortTag(); {
	case tag == "!!bool", n.source.Style == 0 && slices.Contains(oldBooleans, n.String()):
		flaw.Subject = "boolean"
	case tag != "!!int" && tag != "!!float":
		return
	}
	k.Flaw(flaw)
}

// unsubstituted makes a hole of what waits for Helm or envsubst.
func (k *kubernetes) unsubstituted(t value.Text) value.Text {
	return k.Placeholders(k.untemplated(t), "${", "}", value.Unsubstituted)
}
