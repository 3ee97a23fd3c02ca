package release

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// limits returns the rules between settings. They were read in the development
// sources, and docs/releases.md has the evidence.
func limits() []limit {
	const mpiStarters = "UNIQUEID_WITH_MPI BACKEND"
	all := []limit{
		{name: "heap for teams", blames: "HEAP_SIZE MAX_NUM_TEAMS", in: "7.1.1+", seen: "develop", harm: Fatal, broken: heapForTeams},
		{name: "no team", blames: "MAX_NUM_TEAMS", in: "6.4-7.12", seen: "6.4", harm: Risky, broken: noTeam},
		{name: "no context for ro", blames: "MAX_NUM_CONTEXTS", in: "7.1.1+", seen: "develop", harm: Fatal, broken: noContextForRO},
		{name: "allocator with MPI", blames: "HEAP_ALLOCATOR_TYPE", in: "10.1+", harm: Fatal, broken: allocatorWithMPI},
		{name: "ipc across hosts", blames: "BACKEND", in: "7.1.1+ hygon", seen: "develop", harm: Risky, ours: true, broken: ipcAcrossHosts},
		{name: "one host id", blames: "BOOTSTRAP_HOSTID", in: "7.0+ hygon", seen: "develop", harm: Risky, ours: true, broken: oneHostID},
		{name: "start without MPI", blames: mpiStarters, in: "7.0+", seen: "develop", harm: Risky, broken: startWithoutMPI},
		{
			name: "too many queue pairs", blames: "GDA_NUM_QPS_PER_PE_USR_CTX GDA_NUM_QPS_PER_PE_DEFAULT_CTX MAX_NUM_CONTEXTS",
			in: "7.1.1+", seen: "develop", harm: Risky, broken: tooManyPairs,
		},
		{name: "short send queue", blames: "GDA_SQ_SIZE", in: "7.2+", seen: "develop", harm: Risky, broken: shortSendQueue},
		{name: "NIC of another vendor", blames: "GDA_PROVIDER", in: "7.2+", seen: "develop", harm: Risky, ours: true, broken: otherVendor},
		{name: "merging with one queue pair", blames: "GDA_MERGE_NICS", in: "7.13+", seen: "develop", broken: mergingWithOnePair},
		{name: "uneven groups", blames: "GDA_NET_FORCE_MERGE", in: "7.13+", seen: "develop", harm: Risky, broken: unevenGroups},
		{name: "group beyond the queue pairs", blames: "GDA_NET_FORCE_MERGE", in: "7.13+", seen: "develop", harm: Risky, broken: longGroup},
		{name: "firmware of another vendor", blames: "GDA_OVERRIDE_NIC_FIRMWARE_CHECK", in: "7.13+", seen: "develop", broken: notBroadcom},
		{name: "SDMA without IPC", blames: "SDMA_ENABLED", in: "develop", seen: "develop", broken: sdmaWithoutIPC},
		{name: "SDMA is off", blames: "SDMA_THRESHOLD", in: "7.14+", seen: "develop", broken: sdmaIsOff},
		{name: "SDMA is off", blames: "SDMA_SPREAD_CHANNELS", in: "7.14+", seen: "develop", broken: sdmaIsOff},
	}
	for _, name := range Recorded() {
		short := strings.TrimPrefix(name, prefix)
		other := limit{name: "another backend's", blames: short, in: "7.1.1+", seen: "develop"}
		switch {
		case Newest().Row(name) == nil || Current(name) != name:
			continue
		case strings.HasPrefix(short, "GDA_"):
			other.ours, other.broken = true, onlyFor("gda")
		case strings.HasPrefix(short, "RO_"):
			other.ours, other.broken = true, onlyFor("ro")
		case short == "MAX_WF_BUFFERS":
			other.broken = onlyFor("ro")
		default:
			continue
		}
		all = append(all, other)
	}
	return all
}

// when returns the words of a limit if it is broken.
func when(broken bool, format string, args ...any) string {
	if !broken {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// heapForTeams leaves out 4 bytes for each PE, since the size of the job is not known.
func heapForTeams(j *trial) string {
	const forBarrier, forEachTeam = 2048, 16392
	teams, reserved := j.number("MAX_NUM_TEAMS"), uint64(0)
	if j.is("7.13+") {
		reserved = 2
	}
	heap, own := j.number("HEAP_SIZE"), forBarrier+forEachTeam*(teams+reserved)
	return when(j.usesGDA() && heap <= own,
		"leaves the C++ library too little: with gda, its own arrays for %d teams take %d bytes of a heap of %d, so it fails at the start. "+
			"Raise ROCSHMEM_HEAP_SIZE or lower ROCSHMEM_MAX_NUM_TEAMS", teams, own, heap)
}

func noTeam(j *trial) string {
	return when(j.number("MAX_NUM_TEAMS") == 1, "leaves a program no team, since the world team counts as one")
}

func noContextForRO(j *trial) string {
	return when(j.number("MAX_NUM_CONTEXTS") == 0 && j.value("BACKEND") == "ro",
		"leaves the C++ library's ro backend no queue for its default context, so nothing serves a kernel's requests. It needs at least 1")
}

// mpiStarter returns the setting that makes the library start through MPI, or "".
func (j *trial) mpiStarter() string {
	switch {
	case j.Given(j.release, prefix+"UNIQUEID_WITH_MPI").Value == "1" && j.value("UNIQUEID_WITH_MPI") == "1":
		return "ROCSHMEM_UNIQUEID_WITH_MPI=1"
	case j.value("BACKEND") == "ro":
		return "ROCSHMEM_BACKEND=ro"
	}
	return ""
}

func allocatorWithMPI(j *trial) string {
	starter := j.mpiStarter()
	return when(j.value("HEAP_ALLOCATOR_TYPE") == "vmm_posix" && starter != "",
		"cannot go with %s, which starts through MPI, so the C++ library exits. Remove one of the two", starter)
}

func startWithoutMPI(j *trial) string {
	return when(j.WithoutMPI && j.mpiStarter() != "",
		"starts the C++ library through MPI, but this job's launcher starts no MPI job, so the library exits. Launch it with mpirun, or remove the setting")
}

// ipcAcrossHosts is only a risk, since a program may start the library once for each host.
func ipcAcrossHosts(j *trial) string {
	return when(j.ManyHosts && j.value("BACKEND") == "ipc", "reaches only the PEs of one host, but this job has several hosts. Unset it, or choose gda or ro")
}

func oneHostID(j *trial) string {
	return when(j.ManyHosts && j.always("BOOTSTRAP_HOSTID") != "",
		"is the same on all of this job's hosts, which then pass for one. Unset it, or give each host its own")
}

func tooManyPairs(j *trial) string {
	const most = 1 << 16 // two PEs then pass the 131072 that is usual for a NIC
	pairs := PairsPerPeer(j.number("GDA_NUM_QPS_PER_PE_DEFAULT_CTX"), j.number("GDA_NUM_QPS_PER_PE_USR_CTX"), j.number("MAX_NUM_CONTEXTS"))
	return when(j.usesGDA() && pairs > most,
		"has the C++ library make %d queue pairs to each PE at the start, a set for each context, and it aborts when the NIC has no more. "+
			"Lower ROCSHMEM_MAX_NUM_CONTEXTS or the queue pairs of a context", pairs)
}

// shortSendQueue follows mlx5's wait for an entry for each of a wavefront's 64 lanes. At first it
// waited for more than that. Later as many are enough, and the size is rounded up to a power of two.
func shortSendQueue(j *trial) string {
	tooShort := uint64(64)
	if j.is("7.13+") {
		tooShort = 32
	}
	provider := j.value("GDA_PROVIDER")
	if provider == "" {
		provider = j.vendorOfNICs()
	}
	return when(j.number("GDA_SQ_SIZE") <= tooShort && j.usesGDA() && (provider == "" || provider == "mlx5"),
		"is too short for a whole wavefront: on mlx5 NICs, the C++ library waits for ever if all 64 lanes send to one PE. Give it at least 128")
}

// vendorOfNICs returns the provider that the names of all the chosen NICs start with, or "".
func (j *trial) vendorOfNICs() string {
	names := j.value("USE_IB_HCA")
	if names == "" {
		names = j.value("GDA_NET_FORCE_MERGE")
	}
	if names == "" {
		names = j.value("HCA_LIST")
	}
	all := slices.Concat(NICGroups(names)...)
	for _, vendor := range []string{"bnxt", "ionic", "mlx5"} {
		if len(all) > 0 && !slices.ContainsFunc(all, func(name string) bool { return !strings.HasPrefix(name, vendor+"_") }) {
			return vendor
		}
	}
	return ""
}

func otherVendor(j *trial) string {
	vendor := j.vendorOfNICs()
	return when(vendor != "" && vendor != j.value("GDA_PROVIDER") && j.usesGDA(),
		"cannot drive the NICs that the job names, which by their names need %s", vendor)
}

// mostNICs returns how many NICs a PE can use.
func (j *trial) mostNICs() int {
	if j.value("GDA_NIC_POLICY") != "ROUND_ROBIN" {
		return math.MaxInt32
	}
	return int(max(j.number("GDA_NUM_QPS_PER_PE_DEFAULT_CTX"), j.number("GDA_NUM_QPS_PER_PE_USR_CTX")))
}

const moreNICs = "Raise ROCSHMEM_GDA_NUM_QPS_PER_PE_DEFAULT_CTX and ROCSHMEM_GDA_NUM_QPS_PER_PE_USR_CTX, or set ROCSHMEM_GDA_NIC_POLICY=PER_CONTEXT"

func mergingWithOnePair(j *trial) string {
	j.always("GDA_NIC_POLICY")
	j.always("GDA_NUM_QPS_PER_PE_DEFAULT_CTX")
	j.always("GDA_NUM_QPS_PER_PE_USR_CTX")
	return when(j.value("USE_IB_HCA") == "" && j.value("GDA_NET_FORCE_MERGE") == "" && j.usesGDA() && j.mostNICs() == 1,
		"still gives a PE one NIC, since it uses no more NICs than a context has queue pairs to a peer. "+moreNICs)
}

// groupSizes returns the fewest and the most NICs in a group that counts, or zeros.
func (j *trial) groupSizes() (fewest, most int) {
	var sizes []int
	for _, group := range NICGroups(j.value("GDA_NET_FORCE_MERGE")) {
		sizes = append(sizes, len(group))
	}
	if sizes == nil || j.value("USE_IB_HCA") != "" || !j.usesGDA() {
		return 0, 0
	}
	return slices.Min(sizes), slices.Max(sizes)
}

func unevenGroups(j *trial) string {
	fewest, most := j.groupSizes()
	most = min(most, j.mostNICs())
	return when(fewest < most,
		"gives some PEs %d NICs and others %d, so they disagree when they exchange their keys. Make the groups equally long", most, fewest)
}

func longGroup(j *trial) string {
	_, most := j.groupSizes()
	return when(most > j.mostNICs(),
		"has a group of %d NICs, of which a PE uses only %d: no more than a context has queue pairs to a peer. "+moreNICs, most, j.mostNICs())
}

func notBroadcom(j *trial) string {
	provider := j.always("GDA_PROVIDER")
	return when(provider != "" && provider != "bnxt", "has no effect with ROCSHMEM_GDA_PROVIDER=%s; only bnxt checks the firmware", provider)
}

func sdmaWithoutIPC(j *trial) string {
	backend := j.always("BACKEND")
	return when(j.always("DISABLE_MIXED_IPC") == "1" && (backend == "gda" || backend == "ro"),
		"has no effect: with ROCSHMEM_DISABLE_MIXED_IPC=1, %s sets up no IPC, and so no SDMA", backend)
}

func sdmaIsOff(j *trial) string {
	return when(j.always("SDMA_ENABLED") == "0", "has no effect while ROCSHMEM_SDMA_ENABLED is off")
}

func onlyFor(backend string) func(*trial) string {
	return func(j *trial) string {
		chosen := j.always("BACKEND")
		return when(chosen != "" && chosen != backend && (backend != "gda" || !j.UnderRCCL),
			"has no effect with ROCSHMEM_BACKEND=%s; it is for %s", chosen, backend)
	}
}

// NICGroups returns the names in a text such as "a,b;c,d", without empty groups.
func NICGroups(text string) [][]string {
	var groups [][]string
	for group := range strings.SplitSeq(text, ";") {
		if names := strings.Fields(strings.ReplaceAll(group, ",", " ")); len(names) > 0 {
			groups = append(groups, names)
		}
	}
	return groups
}
