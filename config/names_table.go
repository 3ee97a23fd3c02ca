package config

const (
	oldPrefix    = "Only C++ versions before November 2024 (ROCm 6.4) read it."
	oldSwitch    = "It was an on/off switch in the README of version 1.6; no current version reads it."
	oldBootstrap = "Only C++ versions before April 2025 (ROCm 7.0) read it."
	dropped      = "No version since October 2025 reads it."
	forkScripts  = "It occurs in launch scripts, probably for Hygon's fork."
	build        = "Builds use it to find, or to choose, a copy of the C++ library."
	macro        = "It is a constant compiled into the C++ library."
	test         = "The C++ library's tests use it."
	forkTest     = "The tests of Hygon's fork use it."
	thirdParty   = "A third party's script uses it."
)

// otherNames holds the facts of ROCm/rocm-systems at 11b0881b, its history and
// its forks.
var otherNames = []NameInfo{
	{"ROCSHMEM_DEBUG", NameAlias, "ROCSHMEM_DEBUG_LEVEL", "It was announced in October 2025, but no known C++ release reads it; rocshmem-go does."},
	{"ROCSHMEM_SQ_SIZE", NameAlias, "ROCSHMEM_GDA_SQ_SIZE", "C++ versions since March 2026 ignore it without a word; older ones and rocshmem-go read it."},
	{"ROCSHMEM_RO_DISABLE_IPC", NameAlias, "ROCSHMEM_DISABLE_MIXED_IPC", "It is deprecated since ROCm 7.1.1; the C++ library and rocshmem-go still read it."},
	{"ROCSHMEM_DISABLE_IPC", NameAlias, "ROCSHMEM_DISABLE_MIXED_IPC", "It is deprecated; the C++ library and rocshmem-go still read it."},

	{"ROC_SHMEM_HEAP_SIZE", NameFormer, "ROCSHMEM_HEAP_SIZE", oldPrefix},
	{"ROC_SHMEM_MAX_NUM_TEAMS", NameFormer, "ROCSHMEM_MAX_NUM_TEAMS", oldPrefix},
	{"ROC_SHMEM_MAX_NUM_CONTEXTS", NameFormer, "ROCSHMEM_MAX_NUM_CONTEXTS", oldPrefix},
	{"ROC_SHMEM_MAX_NUM_HOST_CONTEXTS", NameFormer, "ROCSHMEM_MAX_NUM_HOST_CONTEXTS", oldPrefix},
	{"ROC_SHMEM_USE_IB_HCA", NameFormer, "ROCSHMEM_USE_IB_HCA", oldPrefix},
	{"ROC_SHMEM_SQ_SIZE", NameFormer, "ROCSHMEM_GDA_SQ_SIZE", oldPrefix},
	{"ROC_SHMEM_NUM_BLOCKS", NameFormer, "ROCSHMEM_MAX_NUM_CONTEXTS", "It counted work-groups, and no version since July 2024 reads it."},
	{"ROC_SHMEM_RO", NameFormer, "ROCSHMEM_BACKEND", oldSwitch},
	{"ROC_SHMEM_DEBUG", NameFormer, "ROCSHMEM_DEBUG_LEVEL", oldSwitch},
	{"ROC_SHMEM_USE_CQ_GPU_MEM", NameFormer, "", oldPrefix},
	{"ROC_SHMEM_USE_SQ_GPU_MEM", NameFormer, "", oldPrefix},
	{"ROC_SHMEM_NUM_DCIs", NameFormer, "", oldPrefix},
	{"ROC_SHMEM_NUM_DCT", NameFormer, "", oldPrefix},
	{"ROC_SHMEM_SLAB_SIZE", NameFormer, "", oldPrefix},
	{"ROCSHMEM_USE_CQ_GPU_MEM", NameFormer, "", dropped},
	{"ROCSHMEM_USE_SQ_GPU_MEM", NameFormer, "", dropped},
	{"ROCSHMEM_NUM_DCIs", NameFormer, "", dropped},
	{"ROCSHMEM_NUM_DCT", NameFormer, "", dropped},
	{"ROCSHMEM_SLAB_SIZE", NameFormer, "", dropped},
	{"RO_NET_NUM_THREADS", NameFormer, "", "Only the README of version 1.6 has it; no current version reads it."},
	{"RO_NET_CPU_QUEUE", NameFormer, "ROCSHMEM_RO_NET_CPU_QUEUE", "Only C++ versions before October 2025 read it, and any value, even 0, switched it on."},
	{"ROC_NET_CPU_QUEUE", NameFormer, "ROCSHMEM_RO_NET_CPU_QUEUE", "It is a misspelling in one of AMD's test scripts, and no version reads it."},
	{"RO_DISABLE_IPC", NameFormer, "ROCSHMEM_DISABLE_MIXED_IPC", "Only a warning of the C++ library spells it so; no version reads it."},
	{"ROCSHMEM_HOSTID", NameFormer, "ROCSHMEM_BOOTSTRAP_HOSTID", oldBootstrap},
	{"ROCSHMEM_SOCKET_FAMILY", NameFormer, "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY", oldBootstrap},
	{"ROCSHMEM_SOCKET_IFNAME", NameFormer, "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", oldBootstrap},
	{"ROCSHMEM_GDA_NUM_USER_BUFFERS", NameFormer, "ROCSHMEM_GDA_MAX_NUM_USER_BUFFERS", "It is an error in AMD's manual, and no version reads it."},
	{"OVERRIDE_NIC_FIRMWARE_CHECK", NameFormer, "ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK", "It is an error in the changelog of ROCm 7.13, and no version reads it."},
	{"ROCSHMEM_TDM_TILE_BYTES", NameFormer, "ROCSHMEM_LDS_STAGE_TILE_BYTES", "Only earlier development versions of the C++ library read it."},

	{"ROCSHMEM_ALLOWED_IBV_DEVICES", NameFork, "ROCSHMEM_HCA_LIST", "In Hygon's fork it limits the NICs that are listed."},
	{"ROCSHMEM_TOPO_FILE_FORCE", NameFork, "", "In Hygon's fork it names a file that maps GPUs to NICs."},
	{"ROCSHMEM_IB_GID_INDEX", NameFork, "", "In Hygon's fork it is the RoCE GID index, which AMD's library picks by itself."},
	{"ROCSHMEM_GDA_NUM_QPS_DEFAULT_CTX", NameFork, "", "In Hygon's fork it counts all queue pairs of the default context, not those per PE."},
	{"ROCSHMEM_GDA_RDMA_INLINE_THRESHOLD", NameFork, "", "In Hygon's fork it limits inline payloads."},
	{"ROCSHMEM_TOPO_FILE", NameFork, "", forkScripts},
	{"ROCSHMEM_DISABLE_HDP_FLUSH", NameFork, "", forkScripts},
	{"ROCSHMEM_GDR_DISABLE_HDP", NameFork, "", forkScripts},
	{"ROCSHMEM_GDR_DISABLE_XDP", NameFork, "", forkScripts},
	{"ROCSHMEM_IPC_MNVL", NameFork, "", forkScripts},

	{"ROCSHMEM_HOST_TRANSPORT", NameUnreleased, "", "It picks the transport of calls made by the host."},
	{"ROCSHMEM_SDMA_FAIL_CONNECT_LOCAL_RANK", NameUnreleased, "", "It makes one rank's SDMA connection fail, for tests."},
	{"ROCSHMEM_LDS_STAGE_TILE_BYTES", NameUnreleased, "", "It is the tile size of copies that pass through LDS."},
	{"ROCSHMEM_LDS_STAGE_PUT_THRESHOLD", NameUnreleased, "", "Puts from this size on pass through LDS."},
	{"ROCSHMEM_LDS_STAGE_GET_THRESHOLD", NameUnreleased, "", "Gets from this size on pass through LDS."},

	{"ROCSHMEM_HOME", NameForeign, "", build},
	{"ROCSHMEM_DIR", NameForeign, "", build},
	{"ROCSHMEM_ROOT", NameForeign, "", build},
	{"ROCSHMEM_INSTALL_DIR", NameForeign, "", build},
	{"ROCSHMEM_PREFIX", NameForeign, "", build},
	{"ROCSHMEM_COMMIT", NameForeign, "", build},
	{"ROCSHMEM_INCLUDE_DIR", NameForeign, "", build},
	{"ROCSHMEM_INCLUDE_DIRS", NameForeign, "", build},
	{"ROCSHMEM_STATIC_LIB", NameForeign, "", build},
	{"ROCSHMEM_INSTALL_PREFIX", NameForeign, "", macro},
	{"ROCSHMEM_GIT_HASH", NameForeign, "", macro},
	{"ROCSHMEM_BUILD_TYPE", NameForeign, "", macro},
	{"ROCSHMEM_OFFLOAD_TARGETS", NameForeign, "", macro},
	{"ROCSHMEM_VERSION", NameForeign, "", macro},
	{"ROCSHMEM_TEST_UUID", NameForeign, "", test},
	{"ROCSHMEM_TEST_USE_DEFAULT_STREAM", NameForeign, "", test},
	{"ROCSHMEM_TEST_NUM_STREAMS", NameForeign, "", test},
	{"ROCSHMEM_TEST_MAX_NUM_TEAMS", NameForeign, "", test},
	{"ROCSHMEM_TEST_ALLTOALLV_NONUNIFORM", NameForeign, "", test},
	{"ROCSHMEM_TEST_LOG_DIR", NameForeign, "", test},
	{"ROCSHMEM_SLR_NP", NameForeign, "", test},
	{"ROCSHMEM_GTEST", NameForeign, "", test},
	{"ROCSHMEM_RO", NameForeign, "", test},
	{"ROCSHMEM_TEST_DIR", NameForeign, "", forkTest},
	{"ROCSHMEM_TEST_SLR", NameForeign, "", forkTest},
	{"ROCSHMEM_TEST_MPI_PARAMS", NameForeign, "", forkTest},
	{"ROCSHMEM_TEST_WGS", NameForeign, "", forkTest},
	{"ROCSHMEM_TEST_THDS", NameForeign, "", forkTest},
	{"ROCSHMEM_GDA_USB4_A2A_CHUNK_BYTES", NameForeign, "", thirdParty},
	{"ROCSHMEM_THRESHOLD", NameForeign, "", thirdParty},
	{"RCCL_ROCSHMEM_ENABLE", NameForeign, "", "It is RCCL's switch for using rocSHMEM."},
}
