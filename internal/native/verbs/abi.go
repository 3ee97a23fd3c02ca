//go:build linux

package verbs

// These types mirror <infiniband/verbs.h> on 64-bit systems. The tags give the C
// names, by which a test checks each offset and size.

type cContext struct {
	_        [96]byte
	pollCQ   uintptr `c:"ops.poll_cq"`
	_        [104]byte
	postSend uintptr `c:"ops.post_send"`
	_        [112]byte
}

type cDeviceAttr struct {
	_             [108]byte
	maxQP         int32 `c:"max_qp"`
	maxQPWR       int32 `c:"max_qp_wr"`
	_             [16]byte
	maxCQE        int32 `c:"max_cqe"`
	_             [8]byte
	maxReadsIn    int32 `c:"max_qp_rd_atom"`
	_             [8]byte
	maxReadsOut   int32 `c:"max_qp_init_rd_atom"`
	_             [4]byte
	atomicSupport uint32 `c:"atomic_cap"`
	_             [8]uint64
}

type cPortAttr struct {
	state      uint32 `c:"state"`
	_          uint32
	activeMTU  uint32 `c:"active_mtu"`
	gids       int32  `c:"gid_tbl_len"`
	_          uint32
	maxMessage uint32 `c:"max_msg_sz"`
	_          [10]byte
	lid        uint16 `c:"lid"`
	_          [10]byte
	linkLayer  uint8    `c:"link_layer"`
	flags      uint8    `c:"flags"`
	_          [16]byte // room for the fields of later releases
}

type cGIDEntry struct {
	gid   [16]byte `c:"gid"`
	index uint32   `c:"gid_index"`
	_     uint32
	kind  uint32 `c:"gid_type"`
	_     uint32
}

type cMR struct {
	_    [36]byte
	lkey uint32 `c:"lkey"`
	rkey uint32 `c:"rkey"`
	_    uint32
}

type cQP struct {
	_      [52]byte
	number uint32 `c:"qp_num"`
}

type cQPInitAttr struct {
	_         uintptr
	sendCQ    uintptr `c:"send_cq"`
	recvCQ    uintptr `c:"recv_cq"`
	_         uintptr
	depth     uint32 `c:"cap.max_send_wr"`
	_         uint32
	sendSGEs  uint32 `c:"cap.max_send_sge"`
	recvSGEs  uint32 `c:"cap.max_recv_sge"`
	maxInline uint32 `c:"cap.max_inline_data"`
	kind      uint32 `c:"qp_type"`
	_         [2]uint32
}

type cQPAttr struct {
	state        uint32 `c:"qp_state"`
	_            uint32
	pathMTU      uint32 `c:"path_mtu"`
	_            [4]uint32
	destQP       uint32 `c:"dest_qp_num"`
	access       uint32 `c:"qp_access_flags"`
	depth        uint32 `c:"cap.max_send_wr"`
	_            [2]uint64
	destGID      [16]byte `c:"ah_attr.grh.dgid"`
	_            uint32
	gidIndex     uint8 `c:"ah_attr.grh.sgid_index"`
	hopLimit     uint8 `c:"ah_attr.grh.hop_limit"`
	trafficClass uint8 `c:"ah_attr.grh.traffic_class"`
	_            uint8
	destLID      uint16 `c:"ah_attr.dlid"`
	serviceLevel uint8  `c:"ah_attr.sl"`
	_            [2]byte
	global       uint8 `c:"ah_attr.is_global"`
	pathPort     uint8 `c:"ah_attr.port_num"`
	_            [39]byte
	readsOut     uint8 `c:"max_rd_atomic"`
	readsIn      uint8 `c:"max_dest_rd_atomic"`
	_            uint8
	port         uint8 `c:"port_num"`
	timeout      uint8 `c:"timeout"`
	retries      uint8 `c:"retry_cnt"`
	_            [12]byte
}

type cSGE struct {
	address uint64 `c:"addr"`
	length  uint32 `c:"length"`
	lkey    uint32 `c:"lkey"`
}

type cSendWR struct {
	id         uint64   `c:"wr_id"`
	next       *cSendWR `c:"next"`
	list       *cSGE    `c:"sg_list"`
	count      int32    `c:"num_sge"`
	opcode     Opcode   `c:"opcode"`
	flags      uint32   `c:"send_flags"`
	_          uint32
	remote     uint64 `c:"wr.rdma.remote_addr wr.atomic.remote_addr"`
	compareAdd uint64 `c:"wr.atomic.compare_add"` // its first four bytes are also wr.rdma.rkey
	swap       uint64 `c:"wr.atomic.swap"`
	atomicKey  uint32 `c:"wr.atomic.rkey"`
	_          [60]byte
}

// Completion is the end of a batch of requests, or the failure of one.
type Completion struct {
	ID     uint64 `c:"wr_id"`
	Status Status `c:"status"`
	_      [36]byte
}

// Opcode is the kind of a request.
type Opcode uint32

// The requests. The atomic ones work on an aligned word of 8 bytes.
const (
	Write       Opcode = 0
	Read        Opcode = 4
	CompareSwap Opcode = 5
	FetchAdd    Opcode = 6
)

// Status is how a request ended.
type Status uint32

// The statuses that callers tell apart.
const (
	Success       Status = 0
	RetryExceeded Status = 12
)

const (
	portActive   = 4
	linkEthernet = 2
	grhRequired  = 1
	gidRoCEv2    = 2
	atomicNone   = 0
	reliable     = 2

	stateInit           = 1
	stateReadyToReceive = 2
	stateReadyToSend    = 3

	sendFence    = 1
	sendSignaled = 2
	sendInline   = 8

	accessLocalWrite = 1
	accessRemote     = 2 | 4 | 8
	accessRelaxed    = 1 << 20

	// The attributes that each change of state must give, and those read back.
	maskInit           = 1 | 1<<3 | 1<<4 | 1<<5
	maskReadyToReceive = 1 | 1<<7 | 1<<8 | 1<<12 | 1<<15 | 1<<17 | 1<<20
	maskReadyToSend    = 1 | 1<<9 | 1<<10 | 1<<11 | 1<<13 | 1<<16
	maskQuery          = 1<<5 | 1<<7 | 1<<19
)
