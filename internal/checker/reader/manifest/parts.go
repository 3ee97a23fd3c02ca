package manifest

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// part is the pods that one template gives to a distributed job.
type part struct {
	role     string
	template *node
	pods     int  // how many ranks it is sure to run
	idle     bool // it runs none
}

// plan is what an operator makes of a container.
type plan struct {
	fact.Launch
	hasHostFile bool // its mpirun is Open MPI's, and reaches the workers over ssh
}

// partsOf returns the parts of the job that n specifies, if it is of a known shape.
func partsOf(n *node) (parts []part) {
	if lws := n.get("leaderWorkerTemplate"); lws != absent {
		size := count(lws.get("size"))
		if leader := lws.get("leaderTemplate"); !leader.null() {
			parts, size = append(parts, part{role: "leader", template: leader, pods: 1}), size-1
		}
		parts = append(parts, part{"worker", lws.get("workerTemplate"), size, size == 0 && lws.get("size").Value == "1"})
	}
	add := func(role string, spec *node, idleIfZero ...string) {
		idle := spec.get(idleIfZero...).Value == "0"
		parts = append(parts, part{role, spec.get("template"), count(spec.get("replicas")), idle})
	}
	for _, f := range slices.Concat(n.get("pytorchReplicaSpecs").fields, n.get("mpiReplicaSpecs").fields) {
		add(strings.ToLower(f.key.Value), f.value, "replicas")
	}
	if head := n.get("headGroupSpec"); head != absent { // of a RayCluster, a RayJob or a RayService
		add("head", head, "rayStartParams", "num-gpus")
		for _, group := range n.get("workerGroupSpecs").items {
			add(cmp.Or(group.get("groupName").String(), "worker"), group, "maxReplicas")
		}
	}
	return parts
}

// count returns the number that n holds, or else 1.
func count(n *node) int {
	if number, err := strconv.ParseUint(n.Value, 10, 16); err == nil {
		return int(number)
	}
	return 1
}

// plan makes one job of the parts that n specifies. Each pod has a network of its own, and so counts as a host.
func (k *kubernetes) plan(n, object *node) {
	parts := partsOf(n)
	if parts == nil {
		return
	}
	k.jobs-- // the shell's reader numbers its own upwards
	launcher := n.get("mpiReplicaSpecs", "Launcher", "template")
	gpus := slices.ContainsFunc(parts, func(p part) bool { return p.template != launcher && hasGPU(k.main(p)) })
	pods := 0
	for _, p := range parts {
		if !p.idle && p.template != launcher && gpus == hasGPU(k.main(p)) {
			pods += p.pods
		}
	}
	for _, p := range parts {
		main := k.main(p)
		own := plan{Launch: fact.Launch{Program: p.role, Role: fact.Job, ManyHosts: pods > 1 && !p.idle}}
		switch {
		case p.template == launcher: // its mpirun line is what the workers get; the operator's earlier versions use no ssh
			own.hasHostFile = object.get("apiVersion").Value == "kubeflow.org/v2beta1" &&
				cmp.Or(n.get("mpiImplementation").String(), "OpenMPI") == "OpenMPI"
		case p.idle, slices.ContainsFunc(commandOf(main), isSSHServer): // another's mpirun gives the ranks their variables
		case gpus && !hasGPU(main): // it seems only to direct the others, so it is held to no more than what it sets
			own.Open, own.ManyHosts = value.Reason{Cause: value.NoGPU, At: main.at}, false
			fallthrough
		default:
			own.Job, own.Part = k.jobs, p.role
		}
		for _, c := range p.template.get("spec", "containers").items {
			if c == main {
				k.planned[c] = append(k.planned[c], own)
			} else {
				k.planned[c] = append(k.planned[c], plan{Launch: fact.Launch{Program: p.role, Role: fact.Helper}})
			}
		}
	}
}

// main returns the container of a part that is no sidecar.
func (k *kubernetes) main(p part) *node {
	containers := p.template.get("spec", "containers").items
	isNamed := func(c *node) bool { return c.get("name").Value == "pytorch" }
	for _, isMain := range []func(*node) bool{isNamed, hasGPU, k.namesSetting} {
		if i := slices.IndexFunc(containers, isMain); i >= 0 {
			return containers[i]
		}
	}
	return append(containers, absent)[0]
}

func (k *kubernetes) namesSetting(n *node) bool {
	return slices.ContainsFunc(n.scalars(), func(s *node) bool { return k.HasMention(s.text()) })
}

func hasGPU(n *node) bool {
	resources := slices.Concat(n.get("resources", "limits").fields, n.get("resources", "requests").fields)
	return slices.ContainsFunc(resources, func(f field) bool {
		return slices.Contains([]string{"gpu", "dcu"}, path.Base(f.key.Value)) && f.value.Value != "0"
	})
}

func isSSHServer(word *node) bool {
	return strings.Contains(word.Value, "sshd -D") || path.Base(word.Value) == "sshd"
}
