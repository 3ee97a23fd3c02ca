//go:build linux

package shmem

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/watch"
)

// kernels is what a PE keeps for its kernels.
type kernels struct {
	stream *hip.Stream
	side   *hip.Stream            // for the host's own work while a kernel runs
	others sync.Map               // its keys are the user's streams that kernels were launched on
	latest atomic.Pointer[string] // the name of the last kernel that was launched
	state  kernel.State
	own    map[[3]string]*Program // the runtime's kernels, by name, type and operator

	// The launches so far, and how many there were when stream was last found idle.
	launches, idleAfter atomic.Uint64

	mutex   sync.Mutex     // other goroutines announce and poll
	status  *region.Region // nil before it is made, and after it is freed
	failure error          // made of the kernels' reports
}

// maxDeviceContexts is more than any GPU has resident work-groups to hold.
const maxDeviceContexts = 1 << 16

func (pe *PE) deviceContexts() int { return int(min(pe.cfg.MaxNumContexts, maxDeviceContexts)) }

func (pe *PE) openKernels(ctx context.Context) (err error) {
	k := &pe.kernels
	if k.side, err = pe.newStream(); err != nil {
		return err
	}
	status, err := region.Private(kernel.StatusBytes, pe.device)
	if err != nil {
		return err
	}
	k.setStatus(status)
	pe.cleanup.Push(func() error { k.setStatus(nil); return status.Close() })

	contexts := uint64(pe.deviceContexts())
	k.state = kernel.State{
		PE: int32(pe.rank), Size: int32(pe.size), MaxTeams: int32(pe.cfg.MaxNumTeams), MaxContexts: int32(contexts),
		Timeout: math.MaxUint64, Heap: pe.memory.Device, HeapSize: pe.layout.buffers,
		Teams: pe.layout.teams, TeamBytes: pe.layout.teamBytes, Scratch: pe.layout.barrierBytes, ScratchBytes: pe.layout.scratchBytes,
		Status: status.Device, Desk: pe.near.Desk(),
	}
	if pe.watch.Timeout >= 0 {
		k.state.Timeout = uint64(pe.watch.Timeout)
	}
	heaps := make([]hip.Pointer, pe.size)
	first, last := pe.nearPEs[0], pe.nearPEs[len(pe.nearPEs)-1]
	for _, rank := range pe.nearPEs {
		heaps[rank] = pe.near.Heap(rank)
	}
	copy(k.state.FirstHeaps[:], heaps)
	for pointer, bytes := range map[*hip.Pointer]uint64{
		&k.state.Heaps: 8 * uint64(pe.size), &k.state.Record: uint64(region.SizeOf[kernel.Record]()), &k.state.Contexts: 4 * (contexts + 1),
	} {
		if *pointer, err = pe.deviceMemory(bytes); err != nil {
			return err
		}
	}
	if err := k.side.Write(k.state.Heaps+hip.Pointer(8*first), region.Bytes(heaps[first:last+1])); err != nil {
		return err
	}
	if err := pe.openSyncLog(); err != nil {
		return err
	}
	if pe.sanitizer != nil { // the side stream, and the memory so far, are the runtime's own
		pe.attachSanitizer()
	}
	if k.stream, err = pe.newStream(); err != nil {
		return err
	}
	if pe.far != nil {
		if err := pe.openQueue(); err != nil {
			return err
		}
	}
	// This also keeps each PE from starting before all have mapped its heap.
	devices, err := backend.Share(ctx, pe.job(), "start", pe.group.Host(pe.rank), pe.device.ID())
	if err == nil && len(devices[0].Ranks) == pe.size && pe.memory.Host == nil {
		k.state.OneGPU = 1
	}
	return err
}

// newStream returns a stream that lasts as long as the PE.
func (pe *PE) newStream() (*hip.Stream, error) {
	stream, err := pe.device.NewStream()
	if err == nil {
		pe.cleanup.Push(stream.Close)
	}
	return stream, err
}

// deviceMemory returns zeroed memory that lasts as long as the PE.
func (pe *PE) deviceMemory(bytes uint64) (hip.Pointer, error) {
	p, err := pe.device.Alloc(bytes)
	if err == nil {
		pe.cleanup.Push(func() error { return pe.device.Free(p) })
	}
	return p, err
}

func (k *kernels) setStatus(status *region.Region) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.status = status
}

// abort ends the waits of running kernels.
func (k *kernels) abort() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.status != nil {
		region.Word32(k.status.Host, kernel.Aborted).Store(1)
	}
}

// launched notes a kernel's name, and adds a stream of the user's to those that the PE waits for.
func (k *kernels) launched(name string, stream *hip.Stream) {
	k.latest.Store(&name)
	if stream != k.stream {
		k.others.Store(stream, nil)
	}
}

// done reports whether all of the PE's kernels have ended.
func (k *kernels) done() (bool, error) {
	const closedStream = 400 // hipErrorInvalidHandle
	done, err := k.ownDone()
	for stream := range k.others.Range {
		if !done || err != nil {
			break
		}
		done, err = stream.(*hip.Stream).Done()
		if e, ok := errors.AsType[*hip.Error](err); ok && e.Code == closedStream { // which waited for its kernels
			k.others.Delete(stream)
			done, err = true, nil
		}
	}
	return done, err
}

// ownDone asks the driver only if there has been a launch since it last said yes.
func (k *kernels) ownDone() (bool, error) {
	launches := k.launches.Load()
	if k.idleAfter.Load() == launches {
		return true, nil
	}
	done, err := k.stream.Done()
	if done && err == nil {
		k.idleAfter.Store(launches)
	}
	return done, err
}

// drainLimit is how long kernels get to notice a failure.
const drainLimit = 5 * time.Second

// drain reports whether the kernels ended in time.
func (k *kernels) drain(limit time.Duration) bool {
	for spin := (watch.Spin{}); k.stream != nil; {
		if done, err := k.done(); done || err != nil {
			break
		}
		if spin.Rest() > limit {
			return false
		}
	}
	return true
}

// pollKernels fails the PE if one of its kernels has reported.
func (pe *PE) pollKernels() {
	if pe.watch.Err() == nil && pe.findings() == nil {
		if err := pe.kernelFailure(); err != nil {
			_ = pe.watch.Fail(err)
		}
	}
}

func (pe *PE) kernelFailure() error {
	k := &pe.kernels
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.failure != nil || k.status == nil || region.Word32(k.status.Host, kernel.Reported).Load() == 0 {
		return k.failure
	}
	k.drain(time.Second) // so that every report is in
	var record [1]kernel.Record
	if err := k.side.Read(region.Bytes(record[:]), k.state.Record); err != nil {
		return err
	}
	pe.census() // a report may name a line in another PE's file
	k.failure = record[0].Err(kernel.Circumstances{
		Expired: pe.watch.Expired(), Stopped: pe.watch.Err(),
		Argument: ErrArgument, Exhausted: ErrExhausted,
		Element: pe.element, Stall: func(team barrier.Team) barrier.Stall { return pe.stall(team, true) },
		World: barrier.Team{Stride: 1, Size: pe.size},
	})
	if k.failure == nil {
		k.failure = errors.New("a kernel failed, and did not stop in time to say why")
	}
	return k.failure
}
