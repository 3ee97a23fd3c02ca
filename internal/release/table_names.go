package release

const (
	oldPrefix    = "Only versions before ROCm 6.4 read it."
	oldSwitch    = "It was an on/off switch in the README of version 1.6; no release reads it."
	oldBootstrap = "Only development versions before ROCm 7.0 read it."
	build        = "Builds use it to find, or to choose, a copy of the C++ library."
	macro        = "It is a constant compiled into the C++ library."
	test         = "The C++ library's tests use it."
	forkTest     = "The tests of Hygon's fork use it."
	thirdParty   = "A third party's script uses it."
)

// formerName is a name that a setting no longer has, or never had.
type formerName struct {
	name, now string
	note      string // for a name that has no row
	on, off   string // what the values of a switch became, if the setting is none now
}

var formerNames = []formerName{
	{name: "ROCSHMEM_DEBUG", now: "ROCSHMEM_DEBUG_LEVEL", note: "AMD announced it, but no release of the C++ library reads it."},
	{name: "ROCSHMEM_SQ_SIZE", now: "ROCSHMEM_GDA_SQ_SIZE"},
	{name: "ROCSHMEM_RO_DISABLE_IPC", now: "ROCSHMEM_DISABLE_MIXED_IPC"},
	{name: "ROCSHMEM_DISABLE_IPC", now: "ROCSHMEM_DISABLE_MIXED_IPC"},
	{name: "RO_NET_CPU_QUEUE", now: "ROCSHMEM_RO_NET_CPU_QUEUE", note: "Any value, even 0, switches it on there."},

	{name: "ROC_SHMEM_HEAP_SIZE", now: "ROCSHMEM_HEAP_SIZE", note: oldPrefix},
	{name: "ROC_SHMEM_MAX_NUM_TEAMS", now: "ROCSHMEM_MAX_NUM_TEAMS", note: oldPrefix},
	{name: "ROC_SHMEM_MAX_NUM_CONTEXTS", now: "ROCSHMEM_MAX_NUM_CONTEXTS", note: oldPrefix},
	{name: "ROC_SHMEM_MAX_NUM_HOST_CONTEXTS", now: "ROCSHMEM_MAX_NUM_HOST_CONTEXTS", note: oldPrefix},
	{name: "ROC_SHMEM_USE_IB_HCA", now: "ROCSHMEM_USE_IB_HCA", note: oldPrefix},
	{name: "ROC_SHMEM_SQ_SIZE", now: "ROCSHMEM_GDA_SQ_SIZE", note: oldPrefix},
	{name: "ROC_SHMEM_NUM_BLOCKS", now: "ROCSHMEM_MAX_NUM_CONTEXTS", note: "It counted work-groups. " + oldPrefix},
	{name: "ROC_SHMEM_RO", now: "ROCSHMEM_BACKEND", note: oldSwitch, on: "ro"},
	{name: "ROC_SHMEM_DEBUG", now: "ROCSHMEM_DEBUG_LEVEL", note: oldSwitch, on: "INFO", off: "ERROR"},
	{name: "ROC_SHMEM_USE_CQ_GPU_MEM", now: "ROCSHMEM_USE_CQ_GPU_MEM", note: oldPrefix},
	{name: "ROC_SHMEM_USE_SQ_GPU_MEM", now: "ROCSHMEM_USE_SQ_GPU_MEM", note: oldPrefix},
	{name: "ROC_SHMEM_NUM_DCIs", now: "ROCSHMEM_NUM_DCIs", note: oldPrefix},
	{name: "ROC_SHMEM_NUM_DCT", now: "ROCSHMEM_NUM_DCT", note: oldPrefix},
	{name: "ROC_SHMEM_SLAB_SIZE", now: "ROCSHMEM_SLAB_SIZE", note: oldPrefix},
	{name: "RO_NET_NUM_THREADS", note: "Only the README of version 1.6 has it; no release reads it."},
	{name: "ROC_NET_CPU_QUEUE", now: "ROCSHMEM_RO_NET_CPU_QUEUE", note: "It is a misspelling in one of AMD's test scripts, and no release reads it."},
	{name: "RO_DISABLE_IPC", now: "ROCSHMEM_DISABLE_MIXED_IPC", note: "Only a warning of the C++ library spells it so; no release reads it."},
	{name: "ROCSHMEM_HOSTID", now: "ROCSHMEM_BOOTSTRAP_HOSTID", note: oldBootstrap},
	{name: "ROCSHMEM_SOCKET_FAMILY", now: "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY", note: oldBootstrap},
	{name: "ROCSHMEM_SOCKET_IFNAME", now: "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", note: oldBootstrap},
	{name: "ROCSHMEM_GDA_NUM_USER_BUFFERS", now: "ROCSHMEM_GDA_MAX_NUM_USER_BUFFERS", note: "It is an error in AMD's older manuals, and no release reads it."},
	{name: "OVERRIDE_NIC_FIRMWARE_CHECK", now: "ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK", note: "It is an error in the changelog of ROCm 7.13, and no release reads it."},
	{name: "ROCSHMEM_TDM_TILE_BYTES", now: "ROCSHMEM_LDS_STAGE_TILE_BYTES", note: "Only earlier development versions of the C++ library read it."},
}

// counterparts maps a fork's name to the setting of AMD's that does the like. The
// fork reads both, as two settings.
var counterparts = map[string]string{"ROCSHMEM_ALLOWED_IBV_DEVICES": "ROCSHMEM_HCA_LIST"}

// RCCLSwitch is the variable that makes RCCL use rocSHMEM, and take buffers from its heap.
const RCCLSwitch = "RCCL_ROCSHMEM_ENABLE"

// foreignNames are no settings, though they look like them. Each list has its note first.
var foreignNames = [][]string{
	{
		build, "ROCSHMEM_HOME", "ROCSHMEM_DIR", "ROCSHMEM_ROOT", "ROCSHMEM_INSTALL_DIR", "ROCSHMEM_PREFIX", "ROCSHMEM_COMMIT", "ROCSHMEM_INCLUDE_DIR",
		"ROCSHMEM_INCLUDE_DIRS", "ROCSHMEM_STATIC_LIB", "ROCSHMEM_HEADER", "ROCSHMEM_SRC", "ROCSHMEM_BRANCH",
	},
	{macro, "ROCSHMEM_INSTALL_PREFIX", "ROCSHMEM_GIT_HASH", "ROCSHMEM_BUILD_TYPE", "ROCSHMEM_OFFLOAD_TARGETS", "ROCSHMEM_VERSION"},
	{
		test, "ROCSHMEM_TEST_UUID", "ROCSHMEM_TEST_USE_DEFAULT_STREAM", "ROCSHMEM_TEST_NUM_STREAMS", "ROCSHMEM_TEST_MAX_NUM_TEAMS",
		"ROCSHMEM_TEST_ALLTOALLV_NONUNIFORM", "ROCSHMEM_TEST_LOG_DIR", "ROCSHMEM_SLR_NP", "ROCSHMEM_GTEST", "ROCSHMEM_RO", "ROCSHMEM_BACKEND_TYPE",
	},
	{forkTest, "ROCSHMEM_TEST_DIR", "ROCSHMEM_TEST_SLR", "ROCSHMEM_TEST_MPI_PARAMS", "ROCSHMEM_TEST_WGS", "ROCSHMEM_TEST_THDS"},
	{thirdParty, "ROCSHMEM_GDA_USB4_A2A_CHUNK_BYTES", "ROCSHMEM_THRESHOLD"},
	{"It is RCCL's switch for using rocSHMEM.", RCCLSwitch},
}

// foreignFamilies maps the start of more such names to their note.
var foreignFamilies = map[string]string{"ROCSHMEM_DEADLOCK_": "A debugger script of the C++ library uses it."}

// constants are those of the C++ library's public headers, without their prefix.
var constants = []string{
	"STATUS", "SUCCESS", "ERROR", "OP", "SUM", "MAX", "MIN", "PROD", "AND", "OR", "XOR", "REPLACE",
	"SIGNAL_OPS", "SIGNAL_SET", "SIGNAL_ADD", "CMP_EQ", "CMP_NE", "CMP_GT", "CMP_GE", "CMP_LT", "CMP_LE",
	"THREAD_SINGLE", "THREAD_FUNNELED", "THREAD_WG_FUNNELED", "THREAD_SERIALIZED", "THREAD_MULTIPLE",
	"TEAM_WORLD", "TEAM_SHARED", "TEAM_INVALID", "TEAM_DEFAULT_CONFIGS", "TEAM_NUM_CONTEXTS",
	"CTX_DEFAULT", "CTX_INVALID", "CTX_ZERO", "CTX_NOSTORE", "CTX_SERIALIZED", "CTX_SHARED", "CTX_WG_PRIVATE",
	"SYNC_VALUE", "BARRIER_SYNC_SIZE", "BCAST_SYNC_SIZE", "REDUCE_SYNC_SIZE", "ALLTOALL_SYNC_SIZE",
	"FCOLLECT_SYNC_SIZE", "REDUCE_MIN_WRKDATA_SIZE", "ATA_MAX_WRKDATA_SIZE",
	"INIT_WITH_MPI_COMM", "INIT_WITH_UNIQUEID", "UNIQUE_ID_BYTES",
}
