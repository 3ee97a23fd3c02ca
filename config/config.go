// Package config holds the settings of rocSHMEM: one [Config], filled from the
// ROCSHMEM_* environment variables by [Load].
//
// Values are read as they were meant: ROCSHMEM_HEAP_SIZE=8GB is 8 GiB here,
// where AMD's C++ library takes 8 bytes. [Config.Environ] writes them back in
// the spelling that both read right, and [Warnings] finds typos and former
// names. A launcher that knows which [Release] of that library its child runs can
// give it exactly the values of a Config.
package config

import "github.com/rocshmem-go/rocshmem/envvar"

// Config is every setting. Start from [Load] or [Default]: the zero value is not
// valid. It holds no pointers, so it can be copied, and compared with ==.
//
// Beside the tags of package envvar, "pes" says whether the PEs of a job must
// have the same value ("same") or not ("any"), and "readBy" who acts on the
// variable: AMD's C++ library ("cxx"), this module's runtime ("go") or "both".
//
// Counts stop at 2^31-1 because kernels see them as int.
type Config struct {
	UniqueIDWithMPI    bool           `env:"ROCSHMEM_UNIQUEID_WITH_MPI" pes:"same" readBy:"both" desc:"Start through MPI even when the job was given a unique id."`
	DebugLevel         DebugLevel     `env:"ROCSHMEM_DEBUG_LEVEL" trim:"true" also:"ROCSHMEM_DEBUG" envDefault:"ERROR" type:"debug level" allowed:"NONE, ERROR, WARN, ENV, VERSION, INFO, API or TRACE (quietest first), then any of :noerror :nowarn :noenv :noversion :noinfo :noapi :notrace :env :modified :all :full :color :nocolor :stats" pes:"any" readBy:"both" desc:"How much is logged."`
	HeapSize           envvar.Size    `env:"ROCSHMEM_HEAP_SIZE" envDefault:"1073741824" min:"1" pes:"same" readBy:"both" desc:"Bytes in each PE's symmetric heap."`
	HeapAllocator      HeapAllocator  `env:"ROCSHMEM_HEAP_ALLOCATOR_TYPE" pes:"same" readBy:"both" desc:"Kind of AMD GPU memory behind the heap. Empty is uncached, or finegrained on gfx1100 and gfx1201."`
	Backend            Backend        `env:"ROCSHMEM_BACKEND" pes:"same" readBy:"both" desc:"Which backend runs. Empty chooses one."`
	MaxNumContexts     uint32         `env:"ROCSHMEM_MAX_NUM_CONTEXTS" envDefault:"32" max:"2147483647" pes:"same" readBy:"both" desc:"Device contexts a program may hold besides the default one; one value for IPC, RO and GDA."`
	MaxNumHostContexts uint32         `env:"ROCSHMEM_MAX_NUM_HOST_CONTEXTS" envDefault:"1" min:"1" max:"2147483647" pes:"same" readBy:"both" desc:"Host contexts, the default one included."`
	MaxNumTeams        uint32         `env:"ROCSHMEM_MAX_NUM_TEAMS" envDefault:"40" max:"2147483647" pes:"same" readBy:"both" desc:"Teams a program may create; kernels can read it."`
	MaxWFBuffers       uint32         `env:"ROCSHMEM_MAX_WF_BUFFERS" envDefault:"1024" min:"1" max:"2147483647" pes:"any" readBy:"both" desc:"Result buffers for wavefronts that wait on the default context."`
	MaxSymmRegions     uint32         `env:"ROCSHMEM_MAX_SYMM_REGIONS" envDefault:"4" max:"2147483647" pes:"same" readBy:"cxx" desc:"User buffers that may be registered as symmetric."`
	UseIBHCA           string         `env:"ROCSHMEM_USE_IB_HCA" trim:"true" allowed:"one RDMA device name" pes:"any" readBy:"both" desc:"Pin this PE to one NIC."`
	HCAList            NameList       `env:"ROCSHMEM_HCA_LIST" trim:"true" type:"name list" allowed:"a,b or ^a,b" pes:"any" readBy:"both" desc:"NICs that may, or with ^ may not, be chosen."`
	DisableMixedIPC    bool           `env:"ROCSHMEM_DISABLE_MIXED_IPC" also:"ROCSHMEM_RO_DISABLE_IPC ROCSHMEM_DISABLE_IPC" pes:"same" readBy:"both" desc:"Send traffic between PEs of one node through the network backend too."`
	WaitTimeout        envvar.Seconds `env:"ROCSHMEM_WAIT_TIMEOUT" envDefault:"300" not:"0" allowed:"not 0; negative is no limit" pes:"any" readBy:"go" desc:"Longest that a barrier, flush or wait may block."`

	Bootstrap Bootstrap `envPrefix:"ROCSHMEM_BOOTSTRAP_"`
	RO        RO        `envPrefix:"ROCSHMEM_RO_"`
	GDA       GDA       `envPrefix:"ROCSHMEM_GDA_"`
	SDMA      SDMA      `envPrefix:"ROCSHMEM_SDMA_"`
	HIP       HIP       `envPrefix:"ROCSHMEM_HIP_"`
	SyncLog   SyncLog   `envPrefix:"ROCSHMEM_SYNCLOG_"`
}

// Bootstrap is how PEs find each other.
type Bootstrap struct {
	Timeout      envvar.Seconds `env:"TIMEOUT" envDefault:"5" not:"0" allowed:"not 0; negative is no limit" pes:"any" readBy:"both" desc:"Time allowed for all PEs to meet."`
	HostID       string         `env:"HOSTID" trim:"true" pes:"any" readBy:"both" desc:"Identity of this host; PEs with equal values count as one node."`
	SocketFamily SocketFamily   `env:"SOCKET_FAMILY" envDefault:"AF_UNSPEC" pes:"same" readBy:"both" desc:"IP version of the rendezvous."`
	SocketIfname InterfaceList  `env:"SOCKET_IFNAME" trim:"true" type:"interface list" allowed:"[^][=]a,b: name prefixes; ^ excludes them, = asks for whole names" pes:"any" readBy:"both" desc:"Interface of the rendezvous."`
}

// RO is the reverse offload backend.
type RO struct {
	ProgressDelay envvar.Microseconds `env:"PROGRESS_DELAY" envDefault:"3" max:"4294967295" pes:"any" readBy:"both" desc:"Pause of the idle progress thread."`
	NetCPUQueue   bool                `env:"NET_CPU_QUEUE" pes:"any" readBy:"both" desc:"Keep the kernel-to-host command queue in host memory, not GPU memory."`
}

// GDA is the RDMA backend.
type GDA struct {
	Provider                 Provider      `env:"PROVIDER" pes:"same" readBy:"both" desc:"NIC vendor to use. Empty chooses one."`
	AlternateQPPorts         bool          `env:"ALTERNATE_QP_PORTS" envDefault:"true" pes:"same" readBy:"both" desc:"Alternate contexts between the ports of a NIC."`
	TrafficClass             uint8         `env:"TRAFFIC_CLASS" pes:"any" readBy:"both" desc:"Traffic class of the queue pairs on RoCE."`
	PCIeRelaxedOrdering      bool          `env:"PCIE_RELAXED_ORDERING" pes:"any" readBy:"both" desc:"Register the heap with relaxed ordering."`
	SQSize                   uint32        `env:"SQ_SIZE" also:"../ROCSHMEM_SQ_SIZE" envDefault:"1024" min:"1" pes:"any" readBy:"both" desc:"Depth of each send queue."`
	GIDIndex                 int32         `env:"GID_INDEX" envDefault:"-1" min:"-1" max:"255" pes:"any" readBy:"go" desc:"Entry of the port's GID table to use. -1 prefers RoCE v2 on IPv4."`
	EnableDMABuf             bool          `env:"ENABLE_DMABUF" pes:"any" readBy:"cxx" desc:"Register GPU memory through dmabuf."`
	OverrideNICFirmwareCheck bool          `env:"OVERRIDE_NIC_FIRMWARE_CHECK" pes:"any" readBy:"cxx" desc:"Go on with unsupported NIC firmware."`
	AlltoallvWGAlgo          AlltoallvAlgo `env:"ALLTOALLV_WG_ALGO" pes:"same" readBy:"cxx" desc:"Algorithm of the work-group alltoallv. Empty acts as GET."`
	QPPerPEDefaultCtx        uint32        `env:"NUM_QPS_PER_PE_DEFAULT_CTX" envDefault:"1" min:"1" max:"2147483647" pes:"same" readBy:"cxx" desc:"Queue pairs to each peer in the default context."`
	QPPerPEUserCtx           uint32        `env:"NUM_QPS_PER_PE_USR_CTX" envDefault:"1" min:"1" max:"2147483647" pes:"same" readBy:"cxx" desc:"Queue pairs to each peer in each user context."`
	MergeNICs                bool          `env:"MERGE_NICS" pes:"same" readBy:"cxx" desc:"Use several nearby NICs per PE."`
	NetMergeLevel            MergeLevel    `env:"NET_MERGE_LEVEL" envDefault:"PIX" pes:"same" readBy:"cxx" desc:"Farthest PCIe distance at which NICs are merged."`
	NetForceMerge            string        `env:"NET_FORCE_MERGE" trim:"true" allowed:"a,b;c,d" pes:"same" readBy:"cxx" desc:"NICs that each group of ranks merges."`
	NICPolicy                NICPolicy     `env:"NIC_POLICY" envDefault:"ROUND_ROBIN" pes:"same" readBy:"cxx" desc:"How queue pairs spread over merged NICs."`
	MaxNumUserBuffers        uint32        `env:"MAX_NUM_USER_BUFFERS" envDefault:"4" max:"2147483647" pes:"any" readBy:"cxx" desc:"Local user buffers that may be registered."`
}

// SDMA is the use of the GPU's DMA engines.
type SDMA struct {
	Enabled        bool        `env:"ENABLED" pes:"same" readBy:"cxx" desc:"Use the GPU's DMA engines inside a node."`
	Threshold      envvar.Size `env:"THRESHOLD" envDefault:"1024" pes:"same" readBy:"cxx" desc:"Smallest transfer handed to the DMA engines."`
	NumChannels    int32       `env:"NUM_CHANNELS" envDefault:"1" min:"1" max:"8" pes:"any" readBy:"cxx" desc:"DMA rings per destination."`
	SpreadChannels bool        `env:"SPREAD_CHANNELS" pes:"any" readBy:"cxx" desc:"Spread wavefronts over the rings in every context."`
}

// HIP is where and how kernels run.
type HIP struct {
	Platform  Platform `env:"PLATFORM" pes:"any" readBy:"go" desc:"Where kernels run. Empty takes a GPU, or the CPU on a machine that has none."`
	SyncCheck bool     `env:"SYNC_CHECK" pes:"any" readBy:"go" desc:"Wait for each kernel, so that its fault is reported at its launch."`
	Sanitize  bool     `env:"SANITIZE" pes:"same" readBy:"go" desc:"Find races and bad accesses in kernels, on the CPU platform."`
}

// SyncLog is the synchronization log.
type SyncLog struct {
	File   string      `env:"FILE" trim:"true" allowed:"a path; empty is off" pes:"any" readBy:"go" desc:"Where each PE writes its synchronization log."`
	Events NameList    `env:"EVENTS" trim:"true" type:"name list" oneOf:"syncthreads syncwarp barrier wait signal fence quiet put get atomic launch" pes:"any" readBy:"go" desc:"Kinds of event to record: a,b for those, ^a,b for all others, or empty for all."`
	Size   envvar.Size `env:"SIZE" envDefault:"16777216" min:"4096" pes:"any" readBy:"go" desc:"Bytes of log kept per PE."`
}
