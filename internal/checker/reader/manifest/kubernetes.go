package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

type kubernetes struct {
	*reader
	stores []*store
	// byID holds the last store of each namespace, and latest that of all namespaces.
	byID   map[storeID]map[string]*store
	latest map[storeID]*store
	// containers holds those that were met so far.
	containers []started
	// mpiLaunchers holds the containers to which an operator gives Open MPI's host file.
	mpiLaunchers []*node
}

func newKubernetes(r *reader, documents []*node) *kubernetes {
	k := &kubernetes{reader: r, byID: map[storeID]map[string]*store{}, latest: map[storeID]*store{}}
	k.findStores(documents)
	return k
}

// walk finds containers by their shape, so that custom resources need no list.
func (k *kubernetes) walk(n *node, namespace string) {
	if n.fields == nil {
		for _, item := range n.items {
			k.walk(item, namespace)
		}
		return
	}
	if !n.get("image").absent() && (n.get("env").items != nil || n.get("envFrom").items != nil) {
		k.podContainer(n, namespace, false)
		return
	}
	namespace = cmp.Or(n.get("metadata").get("namespace").text(), namespace)
	if launchers := openMPILaunchers(n); launchers != nil {
		k.mpiLaunchers = launchers
	}
	before := len(k.containers)
	for _, f := range n.fields {
		key := f.key.text()
		if key != "containers" && key != "initContainers" && key != "ephemeralContainers" || f.value.items == nil {
			k.walk(f.value, namespace)
			continue
		}
		for _, item := range f.value.items {
			k.podContainer(item, namespace, key != "containers")
		}
	}
	if len(k.containers) > before && k.err == nil {
		if parts := partsOf(n); parts != nil {
			k.join(parts, k.containers[before:])
		}
	}
}

// envOfPod reports an env that is level with the containers of one of Kubernetes' own
// workloads. A custom resource may well have such a field.
func (k *kubernetes) envOfPod(object *node) {
	spec := object.get("spec")
	switch object.get("apiVersion").text() + " " + object.get("kind").text() {
	case "v1 Pod":
	case "batch/v1 Job", "apps/v1 Deployment", "apps/v1 StatefulSet", "apps/v1 DaemonSet":
		spec = spec.get("template").get("spec")
	default:
		return
	}
	for _, entry := range spec.get("env").items {
		if name := entry.get("name").text(); job.IsSetting(name) {
			k.report(finding.Warning, finding.NotForwarded, job.Var{Name: name, Value: entry.get("value").value()},
				"%s does not reach the job: this env belongs to no container; indent it under one", name)
		}
	}
}

// scope is a container's environment so far.
type scope struct {
	interpolate.Env
	namespace string
	open      bool // it may have variables that the file does not show
	unread    bool // and settings among them
}

func (k *kubernetes) podContainer(n *node, namespace string, minor bool) {
	if k.err != nil || n.fields == nil {
		return
	}
	s := &scope{namespace: namespace}
	for _, source := range n.get("envFrom").items {
		prefix := source.get("prefix").text()
		k.claim(source.get("prefix"))
		k.envFrom(s, source.get("configMapRef"), configMap, prefix)
		k.envFrom(s, source.get("secretRef"), secret, prefix)
	}
	for _, entry := range n.get("env").items {
		k.env(s, entry)
	}
	if slices.Contains(k.mpiLaunchers, n) {
		s.Set(job.Var{Name: "OMPI_MCA_orte_default_hostfile", Value: job.Value{Text: "/etc/mpi/hostfile", Pos: n.pos}})
	}
	s.open = true // operators and device plugins add variables, which a command sees
	var argv []job.Var
	for _, arg := range slices.Concat(n.get("command").items, n.get("args").items) {
		argv = append(argv, untemplated(k.expand(s, job.Var{Value: arg.value()})))
	}
	label := strings.TrimSpace("container " + n.get("name").text())
	from := len(k.job.Launches)
	k.container(job.Launch{Label: label, Pos: n.pos, Minor: minor, Open: s.unread}, &s.Env, argv)
	k.containers = append(k.containers, started{node: n, from: from, to: len(k.job.Launches)})
}

func (k *kubernetes) envFrom(s *scope, ref *node, kind, prefix string) {
	if ref.absent() {
		return
	}
	id := storeID{kind, ref.get("name").text()}
	found := k.store(id, s.namespace)
	if found == nil {
		if s.open = true; job.MayStartSetting(prefix) {
			s.unread = true
			k.note(ref.pos, "the %s %s is not in this file, so the settings in it are not checked", kind, id.name)
		}
		return
	}
	if k.ok(k.expander.Copy(len(found.keys), ref.pos)) {
		for _, key := range found.keys {
			v := k.stored(found, key, prefix+key)
			if s.Set(v); job.Relevant(key) && !job.Relevant(v.Name) {
				v.Name = key
				k.outOfReach(v)
				k.report(finding.Warning, finding.NotForwarded, v, "%s reaches the container only as %s%s", key, prefix, key)
			}
		}
	}
}

func (k *kubernetes) env(s *scope, entry *node) {
	name, value, from := entry.get("name"), entry.get("value"), entry.get("valueFrom")
	if name.text() == "" || strings.ContainsAny(name.text(), "={$") || value.size > 1 && !value.is(yaml.ScalarNode) {
		return // its mention is judged as it stands
	}
	v := job.Var{Name: name.text(), Value: job.Value{Pos: name.pos}}
	for _, f := range entry.overridden {
		if f.key.text() == "value" {
			k.outOfReach(unsubstituted(job.Var{Name: v.Name, Value: f.value.value()}))
		}
	}
	switch {
	case value.text() == "" && !from.null():
		k.claim(name)
		k.valueFrom(s, v, from)
	case value.absent():
		s.Set(v)
	default:
		v.Value = value.value()
		k.mustBeString(v, value, v.Name)
		s.Set(k.entry(name, unsubstituted(k.expand(s, v))))
	}
}

func (k *kubernetes) valueFrom(s *scope, v job.Var, from *node) {
	kind, ref := configMap, from.get("configMapKeyRef")
	if ref.absent() {
		kind, ref = secret, from.get("secretKeyRef")
	}
	id, key := storeID{kind, ref.get("name").text()}, ref.get("key").text()
	k.claim(ref.get("key"))
	found := k.store(id, s.namespace)
	switch {
	case ref.absent():
		path := cmp.Or(from.get("fieldRef").get("fieldPath").text(), from.get("resourceFieldRef").get("resource").text())
		v.Unresolved = "comes from the pod's " + cmp.Or(path, "valueFrom")
	case found == nil:
		v.Unresolved = "comes from the " + kind + " " + id.name + ", which is not in this file"
	case found.data[key].key != nil:
		v = k.stored(found, key, v.Name)
	case ref.get("optional").text() == "true":
		k.report(finding.Warning, finding.NotForwarded, v, "%s is not set here: the %s %s has no key %s", v.Name, kind, id.name, key)
		return
	default:
		k.report(finding.Error, finding.Invalid, v, "%s needs the key %s, which the %s %s lacks, so the container does not start", v.Name, key, kind, id.name)
		v.Unresolved = "comes from a key that is missing"
	}
	s.Set(v)
}

// serviceLink matches the variables that the kubelet adds for each Service.
var serviceLink = lazy.Compile(`_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT(_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)?)$`)

func (k *kubernetes) expand(s *scope, v job.Var) job.Var {
	if k.err != nil {
		return v
	}
	expanded, err := k.expander.Kubernetes(v.Value, func(name string) (job.Var, bool) {
		if found, ok := s.Get(name); ok || !interpolate.IsName(name) {
			return found, ok
		}
		if s.open || serviceLink().MatchString(name) {
			return interpolate.Unset(name), true
		}
		k.report(finding.Warning, finding.Suspicious, v, "%s keeps $(%s) as text, since no earlier entry sets it", v.Name, word.Shown(name))
		return job.Var{}, false
	})
	k.ok(err)
	expanded.Name = v.Name
	return expanded
}

// mustBeString reports what kubectl, which reads YAML 1.1, takes for a number or a boolean.
func (k *kubernetes) mustBeString(v job.Var, n *node, key string) {
	kind := "number"
	switch tag := n.source.ShortTag(); {
	case tag == "!!bool", n.source.Style == 0 && slices.Contains(strings.Fields("y Y yes Yes YES n N no No NO on On ON off Off OFF"), v.Text):
		kind = "boolean"
	case tag != "!!int" && tag != "!!float":
		return
	}
	f := finding.Finding{
		Severity: finding.Error, Code: finding.Invalid, Name: v.Name, Pos: v.Pos, Value: v.Text, Fix: key + `: "` + v.Text + `"`,
		Message: fmt.Sprintf("%s: without quotes %s is a %s, and the API server refuses all but a string", v.Name, v.Text, kind),
	}
	if key == v.Name {
		f.Fix, f.Advice = "", finding.Advice{Action: finding.Set, Name: v.Name, Value: v.Text, Sure: true}
	}
	if job.Relevant(v.Name) {
		k.job.Findings = append(k.job.Findings, f)
	}
}

// unsubstituted makes a value unresolved if it waits for Helm or envsubst.
func unsubstituted(v job.Var) job.Var {
	if v.Unresolved == "" && strings.Contains(v.Text, "${") {
		v.Unresolved = "holds a ${...}, which Kubernetes does not expand; something else must"
		v.Tail = v.Text[strings.LastIndexAny(v.Text, "{}")+1:]
	}
	return untemplated(v)
}
