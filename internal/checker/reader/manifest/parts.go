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
	pods     int  // how many are sure to run
	absent   bool // it runs no rank
	launcher bool // it starts the ranks, and is none
	// container is the name that the operator looks for, if it has one.
	container string
}

// started is a container, and where its launches are in the job.
type started struct {
	node     *node
	from, to int
	taken    bool // by a part; an anchor may give one node to several
}

// partsOf returns the parts of the job that n specifies, if it is of a known shape.
func partsOf(n *node) []part {
	var parts []part
	if lws := n.get("leaderWorkerTemplate"); !lws.absent() {
		leader, size := lws.get("leaderTemplate"), lws.get("size")
		workers := part{role: "worker", template: lws.get("workerTemplate"), pods: count(size, 1)}
		if leader.null() {
			return []part{workers}
		}
		workers.pods, workers.absent = max(workers.pods-1, 0), size.String() == "1"
		return []part{{role: "leader", template: leader, pods: 1}, workers}
	}
	for _, f := range n.get("pytorchReplicaSpecs").fields {
		p := replicas(strings.ToLower(f.key.String()), f.value)
		p.container = "pytorch"
		parts = append(parts, p)
	}
	for _, f := range n.get("mpiReplicaSpecs").fields {
		p := replicas(strings.ToLower(f.key.String()), f.value)
		p.launcher = p.role == "launcher"
		parts = append(parts, p)
	}
	if head := n.get("headGroupSpec"); !head.absent() { // of a RayCluster, a RayJob or a RayService
		p := replicas("head", head)
		p.absent = head.get("rayStartParams", "num-gpus").String() == "0"
		parts = append(parts, p)
		for _, group := range n.get("workerGroupSpecs").items {
			p := replicas(cmp.Or(group.get("groupName").String(), "worker"), group)
			p.absent = p.absent && group.get("maxReplicas").String() == "0"
			p.pods = max(p.pods, count(group.get("minReplicas"), 0)) * count(group.get("numOfHosts"), 1)
			parts = append(parts, p)
		}
	}
	return parts
}

// openMPILauncher returns the launcher's container of an MPIJob whose mpirun is Open MPI's
// and reaches the workers over ssh, or nil. The operator's earlier versions do not use ssh.
func openMPILauncher(n *node) *node {
	if n.get("apiVersion").String() != "kubeflow.org/v2beta1" {
		return nil
	}
	all := part{template: n.get("spec", "mpiReplicaSpecs", "Launcher", "template")}.containers()
	if mpi := n.get("spec", "mpiImplementation").String(); len(all) == 0 || mpi != "" && mpi != "OpenMPI" {
		return nil
	}
	return all[0]
}

func replicas(role string, spec *node) part {
	n := spec.get("replicas")
	return part{role: role, template: spec.get("template"), pods: count(n, 1), absent: n.String() == "0"}
}

// count returns the number that n holds, or else the one given.
func count(n *node, otherwise int) int {
	if number, err := strconv.ParseUint(n.String(), 10, 16); err == nil {
		return int(number)
	}
	return otherwise
}

// join marks the launches of parts, which are among those of containers, as one job.
// Each pod has a network of its own, and so counts as a host.
func (k *kubernetes) join(parts []part, containers []started) {
	job := 1 + slices.MaxFunc(k.Launches, func(a, b fact.Launch) int { return a.Job - b.Job }).Job
	gpus := slices.ContainsFunc(parts, func(p part) bool { return !p.launcher && slices.ContainsFunc(p.containers(), hasGPU) })
	var mains [][]fact.Launch
	pods := 0
	for _, p := range parts {
		main, launches := k.mainContainer(p, containers)
		switch {
		case main == nil || p.absent:
		case p.launcher: // its mpirun line is what the workers get
			mains = append(mains, launches)
		case !gpus || hasGPU(main):
			mains, pods = append(mains, launches), pods+p.pods
			if !waitsForSSH(main) {
				joinLast(launches, job, p.role)
			}
		default:
			// A part with no GPU beside one with GPUs seems only to direct the others,
			// so it is held to no more than what it sets itself.
			for i := range launches {
				launches[i].Open = value.Reason{Cause: value.NoGPU, At: main.at}
			}
			joinLast(launches, job, p.role)
		}
	}
	for _, launches := range mains {
		for i := range launches {
			launches[i].ManyHosts = launches[i].ManyHosts || pods > 1
		}
	}
}

func (p part) containers() []*node { return p.template.get("spec", "containers").items }

// mainContainer returns the container of a part that runs the job, and its launches.
// It names the part in the labels, and makes helpers of the sidecars.
func (k *kubernetes) mainContainer(p part, containers []started) (main *node, launches []fact.Launch) {
	best := -1
	var all [][]fact.Launch
	for _, n := range p.containers() {
		i := slices.IndexFunc(containers, func(c started) bool { return c.node == n && !c.taken })
		if i < 0 {
			continue
		}
		containers[i].taken = true
		own := k.Launches[containers[i].from:containers[i].to]
		all = append(all, own)
		if p.likelihood(n, own) > best {
			main, launches, best = n, own, p.likelihood(n, own)
		}
	}
	for _, own := range all {
		for i := range own {
			p.name(&own[i])
			if &own[0] != &launches[0] {
				own[i].Role = fact.Helper
			}
		}
	}
	return main, launches
}

// name puts the part's role before the container's name in a launch.
func (p part) name(l *fact.Launch) {
	if len(l.Via) == 0 {
		l.Program = p.role + " " + l.Program
	} else {
		l.Via = append([]string{p.role + " " + l.Via[0]}, l.Via[1:]...)
	}
}

// likelihood orders the signs that a container is not a sidecar.
func (p part) likelihood(n *node, launches []fact.Launch) int {
	switch {
	case p.container != "" && n.get("name").String() == p.container:
		return 3
	case hasGPU(n):
		return 2
	case slices.ContainsFunc(launches, func(l fact.Launch) bool { return len(l.Env) > 0 }):
		return 1
	}
	return 0
}

// joinLast makes a container's main launch a part of a job, with any other parts that it has.
func joinLast(launches []fact.Launch, job int, role string) {
	for i, last := range slices.Backward(launches) {
		if last.Role == fact.Helper {
			continue
		}
		for j, l := range launches {
			if j == i || last.Job != 0 && l.Job == last.Job {
				launches[j].Job, launches[j].Part = job, strings.TrimSpace(role+" "+l.Part)
			}
		}
		return
	}
}

func hasGPU(n *node) bool {
	resources := slices.Concat(n.get("resources", "limits").fields, n.get("resources", "requests").fields)
	return slices.ContainsFunc(resources, func(f field) bool {
		key := f.key.String()
		return (strings.HasSuffix(key, "/gpu") || strings.HasSuffix(key, "/dcu")) && f.value.String() != "0"
	})
}

// waitsForSSH reports whether a container's ranks get their environment from another's mpirun.
func waitsForSSH(n *node) bool {
	return slices.ContainsFunc(slices.Concat(n.get("command").items, n.get("args").items), func(word *node) bool {
		return strings.Contains(word.String(), "sshd -D") || path.Base(word.String()) == "sshd"
	})
}
