//go:build linux

// Package ro is the reverse offload backend: the host moves bytes with MPI-3
// one-sided calls, through Open MPI or MPICH.
//
// A call for each small operation would be slow, so those for one PE travel together
// in a message, which that PE carries out. All atomics go that way. MPI's own are not
// atomic between different operators, and some crash or give wrong results in Open MPI.
//
// A call into MPI cannot be interrupted, and can block for ever on a peer that is
// gone. So contexts never make one. They queue operations for a worker goroutine,
// which a failure can leave behind.
//
// Package shmem opens it when ROCSHMEM_BACKEND is "ro", or is empty and no other
// backend can run.
package ro

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// Check reports what this host lacks for the backend. It loads MPI, but does not
// start it.
func Check(config.Config) error { return mpi.Probe(likelyABI()) }

// queueDepth is that of the kernels' queue, for which this backend has no variable.
const queueDepth = 1 << 14

// Driver is for package shmem. Its type is internal, and may change in any release.
func Driver() backend.Driver {
	return backend.Driver{
		Name:    config.BackendRO,
		Usable:  usable,
		Connect: open,
		Queue: func(cfg config.Config) backend.QueueOptions {
			return backend.QueueOptions{Depth: queueDepth, OnHost: cfg.RO.NetCPUQueue, Buffers: int(cfg.MaxWFBuffers), Pause: cfg.RO.ProgressDelay.Duration()}
		},
	}
}

// likelyABI matters only where the bootstrap has not loaded MPI.
func likelyABI() mpi.ABI {
	if os.Getenv("PMI_RANK") != "" {
		return mpi.MPICH
	}
	return mpi.OpenMPI
}

var errNotRanks = errors.New("the job's PEs are not the ranks of MPI_COMM_WORLD; start one process for each PE with mpirun or srun")

// usable reports whether the job's PEs are the ranks of MPI_COMM_WORLD. It does
// not communicate.
func usable(_ config.Config, group *bootstrap.Group) error {
	rank, size, ok := mpi.Place()
	if !ok && bootstrap.UnderLauncher() {
		rank, size = 0, 1 // the bootstrap of a lone rank does without MPI
	}
	if rank != group.Rank() || size != group.Size() {
		return errNotRanks
	}
	return nil
}

type transport struct {
	*engine
	job     backend.Job
	world   *mpi.World
	network mpiNetwork
	// The windows have mappings of their own, whose addresses outlive a failed
	// job: a worker that is stuck in MPI still serves the peers.
	mappings [2]*region.Region
	running  sync.WaitGroup
}

// open exposes the heap and the control memory, which must be on the host.
func open(ctx context.Context, job backend.Job) (backend.Network, error) {
	if job.Heap.Host == nil {
		return nil, errors.New("MPI needs the heap in host memory")
	}
	b := &transport{job: job}
	if err := b.expose(ctx); err != nil {
		return nil, errors.Join(err, job.Group.Err(), b.abandon())
	}
	b.engine = newEngine(&b.network, job.Group.Rank(), [2][]byte{b.mappings[0].Host, b.mappings[1].Host}, job.Watch, job.Config.RO.ProgressDelay.Duration())
	b.running.Go(b.work)
	b.running.Go(b.guard)
	return b, nil
}

func (b *transport) expose(ctx context.Context) (err error) {
	bounded, cancel := b.bound(ctx)
	defer cancel()
	if b.world, err = mpi.Open(bounded, likelyABI()); err != nil {
		return err
	}
	if b.world.Size != b.job.Group.Size() {
		return errNotRanks
	}
	if b.network.Mailbox, err = b.world.NewMailbox(maxMessage); err != nil {
		return err
	}
	for i, memory := range []*region.Region{b.job.Heap, b.job.Control} {
		ticket, err := memory.Share(nil, false)
		if err != nil {
			return err
		}
		if b.mappings[i], err = region.Open(ticket, nil, true); err != nil {
			return err
		}
		err = b.collective(ctx, "MPI_Win_create", func() (err error) {
			b.network.windows[i], err = b.world.NewWindow(b.mappings[i].Host)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// collective makes calls of MPI that wait for all PEs.
func (b *transport) collective(ctx context.Context, what string, calls func() error) error {
	ctx, cancel := b.bound(ctx)
	defer cancel()
	err := b.world.Do(ctx, what, calls)
	if cause := context.Cause(ctx); err != nil && errors.Is(cause, watch.ErrTimeout) {
		return fmt.Errorf("%w (%w)", err, cause)
	}
	return err
}

// bound returns a context that also ends at the time-out, or when the job fails.
func (b *transport) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := b.job.Watch.Bound(ctx)
	go func() {
		select {
		case <-b.job.Group.Failed():
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// NewStream implements [backend.Network].
func (b *transport) NewStream(name string) (backend.Stream, error) {
	return b.newStream(name), nil
}

// Close implements [backend.Network]. After a failure it frees the memory but not
// the windows, since MPI would wait for the peers.
func (b *transport) Close() error {
	if healthy := b.stop(); !healthy || b.job.Group.Err() != nil {
		return b.abandon()
	}
	err := b.collective(context.Background(), "MPI_Win_free", func() error {
		b.running.Wait()
		return errors.Join(b.network.windows[0].Free(), b.network.windows[1].Free(), b.network.Close())
	})
	if err != nil {
		b.job.Group.Fail(err) // or the bootstrap would wait to end MPI
		return errors.Join(err, b.abandon())
	}
	ctx, cancel := b.job.Watch.Bound(context.Background())
	defer cancel()
	return errors.Join(b.world.Close(ctx), b.mappings[0].Close(), b.mappings[1].Close())
}

func (b *transport) abandon() error {
	abandoned.Store(b, nil) // MPI may still write into the mailbox
	var errs []error
	for _, mapping := range b.mappings {
		if mapping != nil {
			errs = append(errs, mapping.Abandon())
		}
	}
	return errors.Join(errs...)
}
