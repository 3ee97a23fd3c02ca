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
	pods     int // how many run a rank
}

// partsOf returns the parts of the job that n specifies, if it is of a known shape.
func partsOf(n *node) (parts []part) {
	if set := n.get("leaderWorkerTemplate"); set != absent {
		leader, worker, size := set.get("leaderTemplate"), set.get("workerTemplate"), set.get("size")
		if leader.null() {
			return []part{{"worker", worker, count(size, 1)}}
		}
		return []part{{"leader", leader, 1}, {"worker", worker, count(size, 2) - 1}}
	}
	add := func(role string, spec *node, pods int) { parts = append(parts, part{role, spec.get("template"), pods}) }
	for _, f := range slices.Concat(n.get("pytorchReplicaSpecs").fields, n.get("mpiReplicaSpecs").fields) {
		add(strings.ToLower(f.key.Value), f.value, count(f.value.get("replicas"), 1))
	}
	if head := n.get("headGroupSpec"); head != absent { // of a RayCluster, a RayJob or a RayService
		add("head", head, min(count(head.get("rayStartParams", "num-gpus"), 1), 1))
		for _, group := range n.get("workerGroupSpecs").items {
			pods := count(group.get("maxReplicas"), max(count(group.get("replicas"), 1), 1))
			add(cmp.Or(group.get("groupName").Value, "worker"), group, pods)
		}
	}
	return parts
}

// count returns the number that n holds, or else the one given.
func count(n *node, otherwise int) int {
	if number, err := strconv.ParseUint(n.Value, 10, 16); err == nil {
		return int(number)
	}
	return otherwise
}

// plan makes one job of the parts that n specifies. Each pod has a network of its own, and so counts as a host.
func (k *kubernetes) plan(n, object *node) {
	parts := partsOf(n)
	gpus := slices.ContainsFunc(parts, func(p part) bool { return p.role != "launcher" && hasGPU(k.main(p)) })
	pods := 0
	for _, p := range parts {
		if p.role != "launcher" && gpus == hasGPU(k.main(p)) {
			pods += p.pods
		}
	}
	k.jobs-- // the shell's reader numbers its own upwards
	for _, p := range parts {
		main, own := k.main(p), fact.Launch{Program: p.role, Role: fact.Job, ManyHosts: pods > 1 && p.pods > 0}
		switch {
		case p.role == "launcher": // its mpirun line is what the workers get; the operator's earlier versions use no ssh
			isOpenMPI := cmp.Or(n.get("mpiImplementation").Value, "OpenMPI") == "OpenMPI"
			if isOpenMPI && object.get("apiVersion").Value == "kubeflow.org/v2beta1" {
				k.overSSH = main
			}
		case p.pods <= 0, slices.ContainsFunc(commandOf(main), isSSHServer): // it starts no rank itself
		case gpus && !hasGPU(main): // it seems only to direct the others, so it is held to no more than what it sets
			own.Open, own.ManyHosts = value.NoGPU.At(main.at), false
			fallthrough
		default:
			own.Job, own.Part = k.jobs, p.role
		}
		for _, c := range p.template.get("spec", "containers").items {
			if c == main {
				k.planned[c] = append(k.planned[c], own)
			} else {
				k.planned[c] = append(k.planned[c], fact.Launch{Program: p.role, Role: fact.Helper})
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
	return slices.ContainsFunc(n.scalars(), func(s *node) bool { return k.Mentions(s.text()) })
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
