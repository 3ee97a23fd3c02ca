package manifest

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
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
		workers.pods, workers.absent = max(workers.pods-1, 0), size.text() == "1"
		return []part{{role: "leader", template: leader, pods: 1}, workers}
	}
	for _, f := range n.get("pytorchReplicaSpecs").fields {
		p := replicas(strings.ToLower(f.key.text()), f.value)
		p.container = "pytorch"
		parts = append(parts, p)
	}
	for _, f := range n.get("mpiReplicaSpecs").fields {
		p := replicas(strings.ToLower(f.key.text()), f.value)
		p.launcher = p.role == "launcher"
		parts = append(parts, p)
	}
	if head := n.get("headGroupSpec"); !head.absent() { // of a RayCluster, a RayJob or a RayService
		p := replicas("head", head)
		p.absent = head.get("rayStartParams").get("num-gpus").text() == "0"
		parts = append(parts, p)
		for _, group := range n.get("workerGroupSpecs").items {
			p := replicas(cmp.Or(group.get("groupName").text(), "worker"), group)
			p.absent = p.absent && group.get("maxReplicas").text() == "0"
			p.pods = max(p.pods, count(group.get("minReplicas"), 0)) * count(group.get("numOfHosts"), 1)
			parts = append(parts, p)
		}
	}
	return parts
}

// openMPILaunchers returns the launcher's container of an MPIJob whose mpirun is Open
// MPI's and reaches the workers over ssh. The operator's earlier versions do not use ssh.
func openMPILaunchers(n *node) []*node {
	spec := n.get("spec")
	if n.get("apiVersion").text() != "kubeflow.org/v2beta1" || cmp.Or(spec.get("mpiImplementation").text(), "OpenMPI") != "OpenMPI" {
		return nil
	}
	all := part{template: spec.get("mpiReplicaSpecs").get("Launcher").get("template")}.containers()
	return all[:min(len(all), 1)]
}

func replicas(role string, spec *node) part {
	n := spec.get("replicas")
	return part{role: role, template: spec.get("template"), pods: count(n, 1), absent: n.text() == "0"}
}

// count returns the number that n holds, or else the one given.
func count(n *node, otherwise int) int {
	if number, err := strconv.ParseUint(n.text(), 10, 16); err == nil {
		return int(number)
	}
	return otherwise
}

// join marks the launches of parts, which are among those of containers, as one job.
// Each pod has a network of its own, and so counts as a host.
func (k *kubernetes) join(parts []part, containers []started) {
	group := "pods from launch " + strconv.Itoa(containers[0].from)
	gpus := slices.ContainsFunc(parts, func(p part) bool { return !p.launcher && slices.ContainsFunc(p.containers(), hasGPU) })
	var mains [][]job.Launch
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
				joinLast(launches, group)
			}
		default:
			// A part with no GPU beside one with GPUs seems only to direct the others,
			// so it is held to no more than what it sets itself.
			for i := range launches {
				launches[i].Open = true
			}
			joinLast(launches, group)
		}
	}
	for _, launches := range mains {
		for i := range launches {
			launches[i].ManyHosts = launches[i].ManyHosts || pods > 1
		}
	}
}

func (p part) containers() []*node { return p.template.get("spec").get("containers").items }

// mainContainer returns the container of a part that runs the job, and its launches.
// It names the part in the labels, and makes the sidecars minor.
func (k *kubernetes) mainContainer(p part, containers []started) (main *node, launches []job.Launch) {
	best := -1
	var all [][]job.Launch
	for _, n := range p.containers() {
		i := slices.IndexFunc(containers, func(c started) bool { return c.node == n && !c.taken })
		if i < 0 {
			continue
		}
		containers[i].taken = true
		own := k.job.Launches[containers[i].from:containers[i].to]
		if all = append(all, own); p.likelihood(n, own) > best {
			main, launches, best = n, own, p.likelihood(n, own)
		}
	}
	for _, own := range all {
		for i := range own {
			own[i].Label, own[i].Minor = p.role+" "+own[i].Label, own[i].Minor || &own[0] != &launches[0]
		}
	}
	return main, launches
}

// likelihood orders the signs that a container is not a sidecar.
func (p part) likelihood(container *node, launches []job.Launch) int {
	switch {
	case p.container != "" && container.get("name").text() == p.container:
		return 3
	case hasGPU(container):
		return 2
	case slices.ContainsFunc(launches, func(l job.Launch) bool { return len(l.Vars) > 0 }):
		return 1
	}
	return 0
}

// joinLast puts a container's main launch into a group, with any other parts that it has.
func joinLast(launches []job.Launch, group string) {
	for i, last := range slices.Backward(launches) {
		if last.Minor {
			continue
		}
		for j := range launches {
			if j == i || last.Group != "" && launches[j].Group == last.Group {
				launches[j].Group = group
			}
		}
		return
	}
}

func hasGPU(container *node) bool {
	resources := container.get("resources")
	return slices.ContainsFunc(slices.Concat(resources.get("limits").fields, resources.get("requests").fields), func(f field) bool {
		return (strings.HasSuffix(f.key.text(), "/gpu") || strings.HasSuffix(f.key.text(), "/dcu")) && f.value.text() != "0"
	})
}

// waitsForSSH reports whether a container's ranks get their environment from another's mpirun.
func waitsForSSH(container *node) bool {
	return slices.ContainsFunc(slices.Concat(container.get("command").items, container.get("args").items), func(word *node) bool {
		return strings.Contains(word.text(), "sshd -D") || path.Base(word.text()) == "sshd"
	})
}
