package release

import "strings"

// Note returns what a user of the newest C++ library should know about a variable, or "".
// The facts come from reading that library's source.
func Note(name string) string { return notes[strings.TrimPrefix(name, "ROCSHMEM_")] }

var notes = map[string]string{
	"UNIQUEID_WITH_MPI":               "Matters only when starting from a unique id. If it is on and no MPI library loads, the process exits.",
	"DEBUG_LEVEL":                     "Drops a modifier that it does not know, or that has a space or carriage return beside it. API and TRACE need a trace build, and :stats a profile build.",
	"HEAP_SIZE":                       "Stops at the first character that is not a digit, so 8GB is 8 bytes, and rocshmem_malloc then returns null.",
	"HEAP_ALLOCATOR_TYPE":             "Aborts on any other word, or on a space around it. vmm_posix needs ROCm 7.2, Linux 5.6 and a start from a unique id; vmm_fabric needs ROCm 7.14 and gfx1250.",
	"BACKEND":                         "Looks for gda, ro and ipc anywhere in the text, in that order, so rocm selects ro. With no match it chooses by itself and says nothing. A build that lacks one of the backends ignores this variable.",
	"MAX_NUM_CONTEXTS":                "Creates them all at start-up; with GDA each costs queue pairs to every PE.",
	"MAX_NUM_HOST_CONTEXTS":           "Its default context takes one, so the default of 1 leaves a program none. Only an assertion catches an empty pool.",
	"MAX_NUM_TEAMS":                   "Narrows it to int without a check. With gda, each team takes about 16 KiB of the heap.",
	"MAX_WF_BUFFERS":                  "Was seen to use it in ro alone, where it sizes three buffers of the default context, times the width of a wavefront.",
	"USE_IB_HCA":                      "Compares the whole text with each NIC's name, and exits if none is equal, even when the text is empty. It overrides HCA_LIST, GDA_MERGE_NICS and GDA_NET_FORCE_MERGE.",
	"HCA_LIST":                        "Keeps spaces, so \"a, b\" loses b. Unlike NCCL_IB_HCA it has no prefixes, = or :port. It passes over unknown names, and exits if no NIC is left.",
	"DISABLE_MIXED_IPC":               "Is on if any of the three names is. It does not affect the choice of backend: a job on one node still gets ipc.",
	"BOOTSTRAP_TIMEOUT":               "Ignores a unit, so 2m is 2 seconds. With 0 it aborts at once. A negative value still limits each connection to 1000 seconds.",
	"BOOTSTRAP_HOSTID":                "Hashes the first 1023 bytes, but groups the ranks of a node by IP address, so the effect is uncertain.",
	"BOOTSTRAP_SOCKET_FAMILY":         "Takes capitals only, and never uses the IPv6 loopback.",
	"BOOTSTRAP_SOCKET_IFNAME":         "Keeps spaces. eth1 also matches eth10 unless the list starts with =. The system's order of interfaces decides, not the list's, and there is no fallback.",
	"RO_PROGRESS_DELAY":               "Ignores a unit, so 1ms is 1 microsecond.",
	"RO_NET_CPU_QUEUE":                "Reads commands in place when it is on, which saves a flush and a copy.",
	"GDA_PROVIDER":                    "Looks for bnxt, ionic or pensando, and mlx5 anywhere in the text. With no match, as for mellanox, it takes the first vendor library that loads.",
	"GDA_ALTERNATE_QP_PORTS":          "Stays on for off, no and False, which it refuses. It does nothing with a single context.",
	"GDA_TRAFFIC_CLASS":               "Uses 0 on InfiniBand, whatever is set.",
	"GDA_SQ_SIZE":                     "On mlx5 it is rounded up to a power of two and kept in 16 bits, so it wraps above 32768, and a whole wavefront hangs at 32 or less. On ionic it is at most 65535.",
	"GDA_ENABLE_DMABUF":               "Silently stays off unless libibverbs and the kernel's configuration support dmabuf.",
	"GDA_OVERRIDE_NIC_FIRMWARE_CHECK": "Skips one check only: that of Broadcom firmware before 233.2.104.0.",
	"GDA_ALLTOALLV_WG_ALGO":           "Takes any text without GET in capitals, get included, for COPY, which suits small messages only.",
	"GDA_NUM_QPS_PER_PE_USR_CTX":      "Creates this many for each context and each PE.",
	"GDA_MERGE_NICS":                  "Exits if no NIC is within GDA_NET_MERGE_LEVEL. With the default policy and queue pair counts it still keeps only one NIC.",
	"GDA_NET_MERGE_LEVEL":             "Takes an empty or unknown value for SYS, the widest, and not for the default.",
	"GDA_NET_FORCE_MERGE":             "Gives a PE the group at its rank modulo the number of groups, and exits on an unknown name. Groups should be equally long.",
	"GDA_NIC_POLICY":                  "With ROUND_ROBIN, uses no more NICs than the larger of the two queue pair counts.",
	"SDMA_ENABLED":                    "Can hang in alltoall when ranks disagree.",
	"SDMA_THRESHOLD":                  "Scales it by the wavefront width for wave and work-group calls.",
	"SDMA_NUM_CHANNELS":               "Aborts outside 1 to 8, even when SDMA is off.",
	"SDMA_SPREAD_CHANNELS":            "Always spreads in the default context.",
}
