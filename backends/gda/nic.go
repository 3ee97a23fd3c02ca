//go:build linux

package gda

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"syscall"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// device, queue and pair are package verbs' Device, Queue and Pair, or a test's.
type device interface {
	Limits() verbs.Limits
	Port(number, gidIndex int) (verbs.Port, error)
	Register(memory []byte, access verbs.Access) (verbs.Memory, error)
	NewQueue(completions int) (queue, error)
	Close() error
}

type queue interface {
	NewPair(port verbs.Port, depth int) (pair, error)
	Poll() ([]verbs.Completion, error)
}

type pair interface {
	Number() uint32
	Connect(to verbs.Route) error
	Query() (verbs.State, error)
	Post(id uint64, batch []verbs.Request) error
}

type verbsDevice struct{ *verbs.Device }

func (d verbsDevice) NewQueue(completions int) (queue, error) {
	q, err := d.Device.NewQueue(completions)
	return verbsQueue{q}, err
}

type verbsQueue struct{ *verbs.Queue }

func (q verbsQueue) NewPair(port verbs.Port, depth int) (pair, error) {
	return q.Queue.NewPair(port, depth)
}

// findNIC is openNIC, except in tests that simulate a network.
var findNIC = openNIC

// Check says what is missing for the backend to run on this host: libibverbs, or
// an active NIC that the settings allow, and that makes a queue pair.
func Check(cfg config.Config) error {
	nic, d, err := findNIC(cfg, []string{""}, 0)
	if err != nil {
		return err
	}
	if err = tryPair(d, nic, cfg); err != nil {
		err = fmt.Errorf("%s: %w", nic.Name, err)
	}
	return errors.Join(err, d.Close())
}

// tryPair makes a pair as a job would. It connects it to nothing.
func tryPair(d device, nic topology.NIC, cfg config.Config) error {
	ports, err := usablePorts(d, nic, cfg)
	if err != nil {
		return err
	}
	q, err := d.NewQueue(1)
	if err != nil {
		return err
	}
	_, err = newPair(d, q, ports[0], int(cfg.GDA.SQSize))
	return err
}

// newPair advises smaller settings only if those could help.
func newPair(d device, q queue, port verbs.Port, depth int) (pair, error) {
	p, err := q.NewPair(port, depth)
	if err == nil {
		return p, nil
	}
	err = fmt.Errorf("making a queue pair of %d entries: %w", depth, err)
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EOPNOTSUPP) {
		if _, smallest := q.NewPair(port, 1); smallest != nil {
			return nil, fmt.Errorf("%w; the device refuses even the smallest pair", err)
		}
	}
	return nil, fmt.Errorf("%w; the device has at most %d pairs, and they count as locked memory (ulimit -l), "+
		"so lower ROCSHMEM_GDA_SQ_SIZE, or use fewer contexts", err, d.Limits().Pairs)
}

// neighbours returns the GPUs of this node's PEs in rank order, and this PE's place.
func neighbours(ctx context.Context, job backend.Job) (gpus []string, mine int, err error) {
	me := job.Group.Rank()
	shared, err := backend.Share(ctx, job, "exchange of GPU addresses", job.Group.Host(me), job.Device.ID())
	byRank := map[int]string{}
	for _, gpu := range shared {
		for _, pe := range gpu.Ranks {
			byRank[pe] = gpu.Value
		}
	}
	for i, pe := range slices.Sorted(maps.Keys(byRank)) {
		gpus = append(gpus, byRank[pe])
		if pe == me {
			mine = i
		}
	}
	return gpus, mine, err
}

// openNIC opens the NIC that falls to one of a node's GPUs.
func openNIC(cfg config.Config, gpus []string, mine int) (topology.NIC, device, error) {
	if err := verbs.Load(); err != nil {
		return topology.NIC{}, nil, err
	}
	nics, err := topology.NICs("/sys")
	if err == nil {
		nics, err = topology.Assign(nics, cfg, gpus)
	}
	if err != nil {
		return topology.NIC{}, nil, err
	}
	d, err := verbs.Open(nics[mine].Name)
	if err != nil {
		return topology.NIC{}, nil, fmt.Errorf("%s: %w", nics[mine].Name, err)
	}
	return nics[mine], verbsDevice{d}, nil
}

// usablePorts returns the ports that contexts take in turn, or why the device
// will not do.
func usablePorts(d device, nic topology.NIC, cfg config.Config) ([]verbs.Port, error) {
	switch limits := d.Limits(); {
	case !limits.Atomics:
		return nil, errors.New("the device has no atomic operations")
	case int64(cfg.GDA.SQSize) > int64(limits.Depth):
		return nil, fmt.Errorf("ROCSHMEM_GDA_SQ_SIZE is %d, and a send queue of this device holds at most %d", cfg.GDA.SQSize, limits.Depth)
	}
	var ports []verbs.Port
	reason := errors.New("no port is active")
	for _, p := range nic.Ports {
		if !p.Active {
			continue
		}
		switch port, err := d.Port(p.Number, int(cfg.GDA.GIDIndex)); {
		case err != nil:
			reason = err
		case len(ports) == 0, cfg.GDA.AlternateQPPorts && port.Ethernet == ports[0].Ethernet:
			ports = append(ports, port)
		}
	}
	if len(ports) == 0 {
		return nil, reason
	}
	return ports, nil
}
