//go:build linux

package verbs

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/cleanup"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

// Device is an open NIC. It owns all that is made from it, and is safe for
// concurrent use.
type Device struct {
	context, domain uintptr
	limits          Limits
	cleanup         cleanup.Stack
}

// Limits is the most that a device offers.
type Limits struct {
	Pairs, Depth, Completions int
	// Reads is how many reads and atomics a pair may have on the wire, either way.
	Reads   uint8
	Atomics bool
}

// Open opens the device of a name such as "mlx5_0".
func Open(name string) (*Device, error) {
	if err := Load(); err != nil {
		return nil, err
	}
	d := &Device{}
	if err := d.open(name); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Device) open(name string) error {
	var count int32
	list, err := create("ibv_get_device_list", uintptr(unsafe.Pointer(&count)))
	if err != nil {
		return fmt.Errorf("%w; the kernel needs its ib_uverbs module", err)
	}
	defer dl.CallPlain(functions["ibv_free_device_list"], list)
	devices := unsafe.Slice(view[uintptr](list), count)
	i := slices.IndexFunc(devices, func(device uintptr) bool {
		return dl.String(dl.CallPlain(functions["ibv_get_device_name"], device)) == name
	})
	if i < 0 {
		return errors.New("libibverbs does not list it; it needs the vendor's provider (ibverbs-providers), and /dev/infiniband")
	}
	if d.context, err = d.own("ibv_open_device", "ibv_close_device", devices[i]); err != nil {
		return err
	}
	var a cDeviceAttr
	if err := call("ibv_query_device", d.context, uintptr(unsafe.Pointer(&a))); err != nil {
		return err
	}
	d.limits = Limits{
		Pairs: int(a.maxQP), Depth: int(a.maxQPWR), Completions: int(a.maxCQE),
		Reads: uint8(min(a.maxReadsIn, a.maxReadsOut, 16)), Atomics: a.atomicSupport != atomicNone,
	}
	d.domain, err = d.own("ibv_alloc_pd", "ibv_dealloc_pd", d.context)
	return err
}

// own creates an object that Close destroys.
//
//go:uintptrescapes
func (d *Device) own(creator, destroyer string, args ...uintptr) (uintptr, error) {
	object, err := create(creator, args...)
	if err == nil {
		d.cleanup.Push(func() error { return call(destroyer, object) })
	}
	return object, err
}

// Limits returns what the device offers.
func (d *Device) Limits() Limits { return d.limits }

// Close destroys the queues and registrations, newest first.
func (d *Device) Close() error { return d.cleanup.Run() }

// Access is who may use registered memory, and how.
type Access uint32

// Relaxed may be added to either of the others.
const (
	Private Access = accessLocalWrite
	Shared  Access = accessLocalWrite | accessRemote
	Relaxed Access = accessRelaxed
)

// Memory is registered memory, as requests name it.
type Memory struct {
	Address             uint64
	LocalKey, RemoteKey uint32
}

// Register pins memory, which must stay mapped until Close.
func (d *Device) Register(memory []byte, access Access) (Memory, error) {
	at := uintptr(Address(memory))
	mr, err := d.own("ibv_reg_mr_iova2", "ibv_dereg_mr", d.domain, at, uintptr(len(memory)), at, uintptr(access))
	if err != nil {
		return Memory{}, err
	}
	return Memory{uint64(at), view[cMR](mr).lkey, view[cMR](mr).rkey}, nil
}

// Port is the address and the limits of an active port.
type Port struct {
	Number, GIDIndex uint8
	GID              [16]byte
	LID              uint16
	Ethernet         bool
	Global           bool   // packets must carry GIDs
	MTU              uint32 // an enum ibv_mtu
	MaxMessage       uint32
}

// Port describes a port, and fails unless it is active. The first is number 1.
// A negative gidIndex leaves the choice of the GID to this package.
func (d *Device) Port(number, gidIndex int) (Port, error) {
	var a cPortAttr
	if err := call("ibv_query_port", d.context, uintptr(number), uintptr(unsafe.Pointer(&a))); err != nil {
		return Port{}, err
	}
	if a.state != portActive {
		return Port{}, fmt.Errorf("port %d is not active", number)
	}
	var gids []cGIDEntry
	for i := range min(a.gids, 256) {
		var entry cGIDEntry
		// The table has gaps, which give an error.
		if call("_ibv_query_gid_ex", d.context, uintptr(number), uintptr(i), uintptr(unsafe.Pointer(&entry)), 0, unsafe.Sizeof(entry)) == nil {
			gids = append(gids, entry)
		}
	}
	best, err := chooseGID(gids, gidIndex)
	if err != nil {
		return Port{}, fmt.Errorf("port %d %w", number, err)
	}
	ethernet := a.linkLayer == linkEthernet
	return Port{
		Number: uint8(number), GIDIndex: uint8(best.index), GID: best.gid, LID: a.lid,
		Ethernet: ethernet, Global: ethernet || a.flags&grhRequired != 0, MTU: a.activeMTU, MaxMessage: a.maxMessage,
	}, nil
}

func chooseGID(gids []cGIDEntry, index int) (cGIDEntry, error) {
	if len(gids) == 0 {
		return cGIDEntry{}, errors.New("has no GID; on RoCE, its interface needs an IP address")
	}
	if index < 0 {
		return bestGID(gids), nil
	}
	var choices []string
	for _, e := range gids {
		if int(e.index) == index {
			return e, nil
		}
		choices = append(choices, fmt.Sprintf("%d (%v)", e.index, netip.AddrFrom16(e.gid).Unmap()))
	}
	return cGIDEntry{}, fmt.Errorf("has no GID %d, which ROCSHMEM_GDA_GID_INDEX asks for; it has %s", index, strings.Join(choices, ", "))
}

// bestGID takes the first of the highest merit. On InfiniBand all are equal.
func bestGID(gids []cGIDEntry) cGIDEntry {
	merit := func(e cGIDEntry) int {
		if e.kind != gidRoCEv2 {
			return 0
		}
		return topology.GID{Address: netip.AddrFrom16(e.gid).Unmap(), Type: topology.RoCEv2}.Merit()
	}
	return slices.MaxFunc(gids, func(a, b cGIDEntry) int { return merit(a) - merit(b) })
}
