package release

const (
	gib         = "1073741824"
	allThree    = "USE_GDA USE_IPC USE_RO"
	countsWorld = "counts the world team among them, so a program gets one fewer"
	inScripts   = "It is known from launch scripts alone."
	skipsBad    = "A bad entry is skipped with a warning, and a bad single size means 1M or 4M, by the copy."
)

// rows is what each release reads. A release does not read a name that has no row
// for it. See [Row] for the notation, and docs/releases.md for the evidence.
var rows = []Row{
	{Name: "ROCSHMEM_UNIQUEID_WITH_MPI", in: "7.0-7.1.0", Parser: atoiBool, Default: "0"},
	{Name: "ROCSHMEM_UNIQUEID_WITH_MPI", in: "7.1.1+ hygon", manual: "7.1.1 7.2", Parser: boolean, Default: "0"},
	{Name: "ROCSHMEM_DEBUG_LEVEL", in: "7.1.1-7.12", Parser: plainLevel, Default: "NONE", use: levelAlone},
	{Name: "ROCSHMEM_DEBUG_LEVEL", in: "7.13", manual: "7.13", Parser: level, Default: "WARN", use: levelAndModifiers},
	{Name: "ROCSHMEM_DEBUG_LEVEL", in: "7.14+ hygon", manual: "7.14", Parser: level, Default: "ERROR", use: levelAndModifiers},
	{Name: "ROCSHMEM_HEAP_SIZE", in: "6.4-7.1.0", Parser: decimalUninitialized, Default: gib, Remark: "ROCm 6.4 rounds each allocation up to a power of two."},
	{Name: "ROCSHMEM_HEAP_SIZE", in: "7.1.1", manual: "7.1.1", Parser: size, Default: gib, Remark: "Its manual wrongly gives the unit as GB."},
	{Name: "ROCSHMEM_HEAP_SIZE", in: "7.2+ hygon", manual: "7.2 7.13", Parser: size, Default: gib},
	{Name: "ROCSHMEM_HEAP_ALLOCATOR_TYPE", in: "10.1+", manual: "10.1", Parser: line, use: oneOfOrAbort(allocators)},
	{Name: "ROCSHMEM_HEAP_ALLOCATOR_TYPE", in: "hygon", Parser: line, use: oneOfOrAsIs(allocators), Remark: "Empty is finegrained."},
	{Name: "ROCSHMEM_BACKEND", in: "7.1.1+ hygon", manual: "7.2", Parser: line, use: firstInside("gda", "ro", "ipc"), needs: allThree},
	{Name: "ROCSHMEM_MAX_NUM_CONTEXTS", in: "6.4-7.1.0", Parser: decimal, Default: "1024"},
	{Name: "ROCSHMEM_MAX_NUM_CONTEXTS", in: "7.1.1", Parser: unsigned64, Default: "32", Remark: "Its manual gives the default as 1024."},
	{Name: "ROCSHMEM_MAX_NUM_CONTEXTS", in: "7.2+ hygon", manual: "7.2 7.13", Parser: unsigned64, Default: "32"},
	{Name: "ROCSHMEM_MAX_NUM_HOST_CONTEXTS", in: "6.4", Parser: atoiInt, Default: "40"},
	{Name: "ROCSHMEM_MAX_NUM_HOST_CONTEXTS", in: "7.0-7.1.0", Parser: atoiInt, Default: "1"},
	{Name: "ROCSHMEM_MAX_NUM_HOST_CONTEXTS", in: "7.1.1+", manual: "7.13", Parser: unsigned64, Default: "1"},
	{Name: "ROCSHMEM_MAX_NUM_HOST_CONTEXTS", in: "hygon", Parser: unsigned64, Default: "32"},
	{Name: "ROCSHMEM_MAX_NUM_TEAMS", in: "6.4-7.1.0", Parser: atoiInt, Default: "40", Quirk: countsWorld},
	{Name: "ROCSHMEM_MAX_NUM_TEAMS", in: "7.1.1-7.12", manual: "7.1.1 7.2", Parser: unsigned64, Default: "40", Quirk: countsWorld},
	{Name: "ROCSHMEM_MAX_NUM_TEAMS", in: "7.13+ hygon", Parser: unsigned64, Default: "40"},
	{Name: "ROCSHMEM_MAX_WF_BUFFERS", in: "7.0-7.1.0", Parser: decimal, Default: Unknown, Remark: "Only the RO backend reads it."},
	{Name: "ROCSHMEM_MAX_WF_BUFFERS", in: "7.1.1+ hygon", Parser: unsigned64, Default: "1024"},
	{Name: "ROCSHMEM_MAX_SYMM_REGIONS", in: "7.14+ hygon", Parser: unsigned64, Default: "4"},
	{Name: "ROCSHMEM_USE_IB_HCA", in: "6.4", Parser: verbatim, needs: "USE_GPU_IB", Quirk: PartOfName},
	{Name: "ROCSHMEM_USE_IB_HCA", in: "7.1.1-7.2", manual: "7.2", Parser: line, Quirk: PartOfName},
	{Name: "ROCSHMEM_USE_IB_HCA", in: "7.12+ hygon", Parser: line, EmptyAborts: true},
	{Name: "ROCSHMEM_HCA_LIST", in: "7.12+ hygon", Parser: line, use: withoutEmptyItems},
	{Name: "ROCSHMEM_DISABLE_MIXED_IPC", in: "7.1.1+ hygon", manual: "7.1.1 7.2", Parser: boolean, Default: "0"},
	{Name: "ROCSHMEM_RO_DISABLE_IPC", in: "7.0-7.1.0", Parser: atoiBool, Default: "0"},
	{Name: "ROCSHMEM_RO_DISABLE_IPC", in: "7.1.1+ hygon", Parser: boolean, Default: "0", Remark: "It is deprecated."},
	{Name: "ROCSHMEM_DISABLE_IPC", in: "7.1.1+ hygon", Parser: boolean, Default: "0", Remark: "It is deprecated."},

	{Name: "ROCSHMEM_BOOTSTRAP_TIMEOUT", in: "7.0-7.1.0", Parser: atoiInt, Default: "5", use: timeout},
	{Name: "ROCSHMEM_BOOTSTRAP_TIMEOUT", in: "7.1.1+ hygon", Parser: signed64, Default: "5", use: timeout},
	{Name: "ROCSHMEM_BOOTSTRAP_HOSTID", in: "7.0-7.1.0", Parser: verbatim, use: cutAt(1023)},
	{Name: "ROCSHMEM_BOOTSTRAP_HOSTID", in: "7.1.1+ hygon", Parser: line, use: cutAt(1023)},
	{Name: "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY", in: "7.0-7.1.0", Parser: exactFamily, Default: "AF_UNSPEC"},
	{Name: "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY", in: "7.1.1+ hygon", Parser: family, Default: "AF_UNSPEC"},
	{Name: "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", in: "7.0-7.1.0", Parser: verbatim, use: withoutEmptyItems},
	{Name: "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", in: "7.1.1+ hygon", manual: "7.2", Parser: line, use: withoutEmptyItems},

	{Name: "ROCSHMEM_RO_PROGRESS_DELAY", in: "7.0-7.1.0", Parser: atoiInt, Default: "3"},
	{Name: "ROCSHMEM_RO_PROGRESS_DELAY", in: "7.1.1+ hygon", Parser: unsigned32, Default: "3"},
	{Name: "RO_NET_CPU_QUEUE", in: "6.4-7.1.0", Parser: presence, Default: "0"},
	{Name: "ROCSHMEM_RO_NET_CPU_QUEUE", in: "7.1.1+ hygon", Parser: boolean, Default: "0"},

	{Name: "ROCSHMEM_GDA_PROVIDER", in: "7.2+", manual: "7.2", Parser: line, use: firstInside("bnxt", "ionic|pensando", "mlx5")},
	{
		Name: "ROCSHMEM_GDA_PROVIDER", in: "hygon", Parser: line, use: firstInside("bnxt", "ionic|pensando", "mlx5", "shca"),
		Words: []string{"shca"}, Remark: "Its launch scripts also use shca, whose code was not seen.",
	},
	{Name: "ROCSHMEM_GDA_ALTERNATE_QP_PORTS", in: "7.1.1+ hygon", manual: "7.1.1 7.2", Parser: boolean, Default: "1"},
	{Name: "ROCSHMEM_GDA_TRAFFIC_CLASS", in: "7.2+ hygon", manual: "7.2", Parser: unsigned8, Default: "0"},
	{Name: "ROCSHMEM_GDA_PCIE_RELAXED_ORDERING", in: "7.2+ hygon", manual: "7.2", Parser: boolean, Default: "0"},
	{Name: "ROCSHMEM_SQ_SIZE", in: "6.4", Parser: atoiUnsigned, Default: "1024", needs: "USE_GPU_IB"},
	{Name: "ROCSHMEM_SQ_SIZE", in: "7.1.1-7.12", Parser: unsigned32, Default: "1024"},
	{Name: "ROCSHMEM_GDA_SQ_SIZE", in: "7.13+ hygon", Parser: unsigned32, Default: "1024"},
	{Name: "ROCSHMEM_GDA_ENABLE_DMABUF", in: "7.12+ hygon", Parser: boolean, Default: "0"},
	{Name: "ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK", in: "7.13+ hygon", manual: "7.13", Parser: boolean, Default: "0"},
	{Name: "ROCSHMEM_GDA_ALLTOALLV_WG_ALGO", in: "7.13+ hygon", Parser: line, use: getOrCopy},
	{Name: "ROCSHMEM_GDA_NUM_QPS_PER_PE_DEFAULT_CTX", in: "7.13+ hygon", manual: "7.13", Parser: unsigned64, Default: "1"},
	{Name: "ROCSHMEM_GDA_NUM_QPS_PER_PE_USR_CTX", in: "7.13+ hygon", manual: "7.13", Parser: unsigned64, Default: "1"},
	{Name: "ROCSHMEM_GDA_MERGE_NICS", in: "7.13+ hygon", Parser: boolean, Default: "0"},
	{Name: "ROCSHMEM_GDA_NET_MERGE_LEVEL", in: "7.13+ hygon", Parser: line, Default: "PIX", use: oneOfOrLast("PIX", "PXB", "PHB", "SYS")},
	{Name: "ROCSHMEM_GDA_NET_FORCE_MERGE", in: "7.13+ hygon", Parser: line, use: trimmed},
	{Name: "ROCSHMEM_GDA_NIC_POLICY", in: "7.13+ hygon", Parser: line, Default: "ROUND_ROBIN", use: oneOfOrLast("PER_CONTEXT", "ROUND_ROBIN")},
	{Name: "ROCSHMEM_GDA_MAX_NUM_USER_BUFFERS", in: "7.14+ hygon", Parser: unsigned64, Default: "4"},

	{Name: "ROCSHMEM_SDMA_ENABLED", in: "7.14-10.1 hygon", Parser: boolean, Default: "1", needs: "USE_SDMA"},
	{Name: "ROCSHMEM_SDMA_ENABLED", in: "10.2", Parser: boolean, Default: Unknown, needs: "USE_SDMA"},
	{Name: "ROCSHMEM_SDMA_ENABLED", in: "develop", Parser: boolean, Default: "0", needs: "USE_SDMA"},
	{Name: "ROCSHMEM_SDMA_THRESHOLD", in: "7.14-10.1 hygon", Parser: size, Default: "256", needs: "USE_SDMA"},
	{Name: "ROCSHMEM_SDMA_THRESHOLD", in: "10.2", Parser: size, Default: Unknown, needs: "USE_SDMA"},
	{Name: "ROCSHMEM_SDMA_THRESHOLD", in: "develop", Parser: size, Default: "1024", needs: "USE_SDMA"},
	{Name: "ROCSHMEM_SDMA_NUM_CHANNELS", in: "7.14+ hygon", Parser: signed32, Default: "1", use: withinOrAbort(1, 8), needs: "USE_SDMA"},
	{Name: "ROCSHMEM_SDMA_SPREAD_CHANNELS", in: "7.14+ hygon", Parser: boolean, Default: "0", needs: "USE_SDMA"},

	// Package config has none of the rest.
	{Name: "ROCSHMEM_USE_CQ_GPU_MEM", in: "6.4", Parser: atoiBool, Default: "1", needs: "USE_GPU_IB", Remark: "It puts completion queues in GPU memory."},
	{Name: "ROCSHMEM_USE_SQ_GPU_MEM", in: "6.4", Parser: atoiBool, Default: "1", needs: "USE_GPU_IB", Remark: "It puts send queues in GPU memory."},
	{Name: "ROCSHMEM_NUM_DCIs", in: "6.4", Parser: atoiInt, Default: "1", needs: "USE_GPU_IB", Remark: "It counts the initiators of dynamic connections."},
	{Name: "ROCSHMEM_NUM_DCT", in: "6.4", Parser: atoiInt, Default: "1", needs: "USE_GPU_IB", Remark: "It counts the targets of dynamic connections."},
	{Name: "ROCSHMEM_SLAB_SIZE", in: "6.4", Parser: decimalSize, Default: gib, Remark: "It sizes a slab heap, which nothing else in the library uses."},

	{
		Name: "ROCSHMEM_LDS_STAGE_TILE_BYTES", in: "develop", Parser: size32, Default: "131072", Multiple: 8, Most: 65535 * 8,
		Remark: "It is the tile size of copies that pass through LDS. The library chooses one for 0, for over 524280, and if two tiles do not fit in a block's LDS.",
	},
	{Name: "ROCSHMEM_LDS_STAGE_PUT_THRESHOLD", in: "develop", Parser: size, Default: "16384", Remark: "Puts from this size on pass through LDS."},
	{Name: "ROCSHMEM_LDS_STAGE_GET_THRESHOLD", in: "develop", Parser: size, Default: "1024", Remark: "Gets from this size on pass through LDS."},
	{Name: "ROCSHMEM_HOST_TRANSPORT", in: "develop", Parser: line, Remark: "It picks the transport of calls made by the host, and verbs is its one word."},
	{Name: "ROCSHMEM_SDMA_FAIL_CONNECT_LOCAL_RANK", in: "develop", inferred: "develop", Parser: unseen, Default: Unknown, Remark: "It makes one rank's SDMA connection fail, for tests."},

	{Name: "ROCSHMEM_ALIGN_BW_WITH_RCCL", in: "hygon", Parser: boolean, Default: "1"},
	{Name: "ROCSHMEM_DISABLE_PXN", in: "hygon", Parser: boolean, Default: "1"},
	{Name: "ROCSHMEM_DISABLE_RCCL", in: "hygon", Parser: boolean, Default: "0"},
	{Name: "ROCSHMEM_GDA_NUM_QPS_DEFAULT_CTX", in: "hygon", Parser: unsigned64, Default: "1", Remark: "It counts all queue pairs of the default context, not those per PE."},
	{Name: "ROCSHMEM_GDA_RDMA_INLINE_THRESHOLD", in: "hygon", Parser: size, Default: "8", Remark: "It limits inline payloads."},
	{Name: "ROCSHMEM_MAX_NUM_WGS_ON_STREAM", in: "hygon", Parser: signed32, Default: "32"},
	{Name: "ROCSHMEM_NUM_THREADS_ON_STREAM", in: "hygon", Parser: signed32, Default: "512"},
	{Name: "ROCSHMEM_NET_PLANE", in: "hygon", Parser: line},
	{Name: "ROCSHMEM_RCCL_DELAY_INIT", in: "hygon", Parser: boolean, Default: "1"},
	{Name: "ROCSHMEM_RCCL_MIN_SIZE_INTER", in: "hygon", Parser: sizeList, Default: "default:1M,alltoall:32K,broadcast:4M,fcollect:64K,allreduce:8K,reduce_scatter:32K", Remark: skipsBad},
	{Name: "ROCSHMEM_RCCL_MIN_SIZE_INTRA", in: "hygon", Parser: sizeList, Default: "default:64K,alltoall:4K,broadcast:16K,fcollect:16K,allreduce:2K,reduce_scatter:8K", Remark: skipsBad},
	{Name: "ROCSHMEM_ALLOWED_IBV_DEVICES", in: "hygon", manual: "hygon", Parser: unseen, Default: Unknown, Remark: "It limits the NICs that are listed, before ROCSHMEM_HCA_LIST does."},
	{Name: "ROCSHMEM_GDR_DISABLE_XDP", in: "hygon", manual: "hygon", Parser: unseenSwitch, Default: Unknown, Remark: "1 switches the XDP path off."},
	{Name: "ROCSHMEM_IB_GID_INDEX", in: "hygon", manual: "hygon", Parser: unseenNumber, Default: Unknown, Remark: "It is the RoCE GID index, which AMD's library picks by itself."},
	{Name: "ROCSHMEM_TOPO_FILE_FORCE", in: "hygon", manual: "hygon", Parser: unseen, Default: Unknown, Remark: "It names a file that maps GPUs to NICs."},
	{Name: "ROCSHMEM_TOPO_FILE", in: "hygon", inferred: "hygon", Parser: unseen, Default: Unknown, Remark: inScripts},
	{Name: "ROCSHMEM_DISABLE_HDP_FLUSH", in: "hygon", inferred: "hygon", Parser: unseenSwitch, Default: Unknown, Remark: inScripts},
	{Name: "ROCSHMEM_GDR_DISABLE_HDP", in: "hygon", inferred: "hygon", Parser: unseenSwitch, Default: Unknown, Remark: inScripts},
	{Name: "ROCSHMEM_IPC_MNVL", in: "hygon", inferred: "hygon", Parser: unseenSwitch, Default: Unknown, Remark: inScripts},
}

var allocators = []string{"uncached", "finegrained", "coarsegrained", "vmm_posix", "vmm_fabric"}
