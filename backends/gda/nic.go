//go:build linux

package gda

import (
	"context"
	"errors"
	"fmt"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// device and queue are package verbs' Device and Queue, or a test's.
type device interface {
	Limits() verbs.Limits
	Port(number int) (verbs.Port, error)
	Register(memory []byte, access verbs.Access) (verbs.Memory, error)
	NewQueue(verbs.Shape) (queue, error)
	Close() error
}

type queue interface {
	Number(pair int) uint32
	Connect(pair int, to verbs.Route) error
	Query(pair int) (verbs.State, error)
	Post(pair int, r verbs.Request) error
	Poll() ([]verbs.Completion, error)
}

type hardware struct{ *verbs.Device }

func (h hardware) NewQueue(s verbs.Shape) (queue, error) { return h.Device.NewQueue(s) }

// Check says what is missing for the backend to run on this host: libibverbs, or
// an active NIC that the settings allow and that can be opened.
func Check(cfg config.Config) error {
	nic, d, err := openNIC(cfg, []string{""}, 0)
	if err != nil {
		return err
	}
	if _, err = usablePorts(d, nic, cfg); err != nil {
		err = fmt.Errorf("%s: %w", nic.Name, err)
	}
	return errors.Join(err, d.Close())
}

// neighbours returns the GPUs of this node's PEs in rank order, and this PE's place.
func neighbours(ctx context.Context, job backend.Job) (gpus []string, mine int, err error) {
	all, err := backend.Gather(ctx, job.Group, "exchange of GPU addresses", job.Device.ID())
	me := job.Group.Rank()
	for pe, gpu := range all {
		if pe == me {
			mine = len(gpus)
		}
		if job.Group.Host(pe) == job.Group.Host(me) {
			gpus = append(gpus, gpu)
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
	return nics[mine], hardware{d}, nil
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
		switch port, err := d.Port(p.Number); {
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
