//go:build linux

// Package mpi loads an MPI library at run time, Open MPI's or MPICH's, and
// starts it once for the process.
package mpi

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync/atomic"
)

// World is one user's hold on MPI.
type World struct {
	*Library
	// Comm is a copy of MPI_COMM_WORLD that returns its errors, so that the
	// program's own traffic and error handler are left alone.
	Comm       Handle
	Rank, Size int
}

// process is the state of MPI, of which a process has one. Only MPI's thread
// touches it.
var process struct {
	library *Library
	ours    bool // this package started MPI, so it must end it
	users   int
}

// running is a World of this process, while any is open.
var running atomic.Pointer[World]

// Place returns this process's place in MPI_COMM_WORLD, if a World is open.
func Place() (rank, size int, ok bool) {
	if w := running.Load(); w != nil {
		return w.Rank, w.Size, true
	}
	return 0, 0, false
}

// Probe reports why no library with one-sided calls can be loaded. It does not
// start MPI, but the library that it finds is the process's from then on.
func Probe(prefer ABI) error {
	if running.Load() != nil {
		return new(oneSided).bind(running.Load().Library)
	}
	return onThread(context.Background(), "loading MPI", func() error {
		defer keepSignals()()
		l, err := library(prefer)
		if err != nil {
			return err
		}
		return new(oneSided).bind(l)
	})
}

func library(prefer ABI) (*Library, error) {
	if process.library == nil {
		l, err := load(prefer)
		if err != nil {
			return nil, err
		}
		process.library = l
	}
	return process.library, nil
}

// Open loads MPI and starts it, unless the process already has. It tries the
// libraries of prefer first. It is collective over all ranks.
func Open(ctx context.Context, prefer ABI) (*World, error) {
	w := new(World)
	err := onThread(ctx, "MPI_Init_thread", func() (err error) {
		if w.Library, err = start(prefer); err != nil {
			return err
		}
		process.users++
		return w.describe()
	})
	if err != nil {
		return nil, err
	}
	running.Store(w)
	return w, nil
}

func start(prefer ABI) (*Library, error) {
	defer keepSignals()()
	l, err := library(prefer)
	if err != nil {
		return nil, err
	}
	var started, ended, granted int32
	l.initialized(&started)
	l.finalized(&ended)
	switch {
	case ended != 0:
		return nil, errors.New("MPI has been finalized, and a process cannot start it again")
	case started != 0:
		return l, nil
	}
	if err := checkSrun(l.ABI); err != nil {
		return nil, err
	}
	// More would cost locks, and rule out Open MPI's osc/pt2pt.
	if err := l.Check("MPI_Init_thread", l.initThread(0, 0, threadSerialized, &granted)); err != nil {
		return nil, err
	}
	process.ours = true
	return l, l.Check("MPI_Comm_set_errhandler", l.setErrhandler(l.CommWorld, l.ErrorsReturn))
}

func (w *World) describe() error {
	if err := w.Check("MPI_Comm_dup", w.commDup(w.CommWorld, &w.Comm)); err != nil {
		return err
	}
	var rank, size int32
	err := errors.Join(
		w.Check("MPI_Comm_set_errhandler", w.setErrhandler(w.Comm, w.ErrorsReturn)),
		w.Check("MPI_Comm_rank", w.commRank(w.Comm, &rank)),
		w.Check("MPI_Comm_size", w.commSize(w.Comm, &size)))
	w.Rank, w.Size = int(rank), int(size)
	return err
}

// Do runs f on the thread that started MPI, and that makes its collective calls.
// If ctx ends first, the error names what, and f may still be running.
func (w *World) Do(ctx context.Context, what string, f func() error) error {
	return onThread(ctx, what, f)
}

// Allgather returns every rank's data, which may differ in length.
func (w *World) Allgather(ctx context.Context, data []byte) ([][]byte, error) {
	lengths, err := w.gatherEqual(ctx, binary.BigEndian.AppendUint32(nil, uint32(len(data))))
	if err != nil {
		return nil, err
	}
	longest := uint32(1)
	for _, length := range lengths {
		longest = max(longest, binary.BigEndian.Uint32(length))
	}
	padded := make([]byte, longest)
	copy(padded, data)
	all, err := w.gatherEqual(ctx, padded)
	for rank := range all {
		all[rank] = all[rank][:binary.BigEndian.Uint32(lengths[rank])]
	}
	return all, err
}

func (w *World) gatherEqual(ctx context.Context, data []byte) ([][]byte, error) {
	n := len(data)
	flat := make([]byte, n*w.Size)
	err := w.Do(ctx, "MPI_Allgather", func() error {
		return w.Check("MPI_Allgather", w.allgather(&data[0], int32(n), w.Byte, &flat[0], int32(n), w.Byte, w.Comm))
	})
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(flat, n)), nil
}

// Close gives up the hold. The last one ends MPI, if this package started it,
// and may wait for the other ranks. After a failure they may never come: then
// leave the World open, and MPI is never ended.
func (w *World) Close(ctx context.Context) error {
	return w.Do(ctx, "MPI_Finalize", func() error {
		process.users--
		if process.users > 0 {
			return nil
		}
		running.Store(nil)
		if !process.ours {
			return nil
		}
		defer keepSignals()()
		return w.Check("MPI_Finalize", w.finalize())
	})
}
