//go:build linux

package bootstrap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
)

// joinMPI uses MPI only to pass an id around. MPI can say neither who is
// missing nor who died, so the job then goes on over TCP.
func joinMPI(ctx context.Context, cfg config.Config, want place) (*Group, error) {
	launch, _ := mpi.Launched()
	world, err := mpi.Open(ctx, launch.ABI)
	if err != nil {
		return nil, advise(fmt.Errorf("bootstrap: %w", err), cfg)
	}
	g, err := joinWorld(ctx, cfg, world, want)
	if err != nil {
		return nil, err
	}
	g.finish = func() error {
		ctx, cancel := within(context.Background(), cfg.WaitTimeout)
		defer cancel()
		err := world.Close(ctx)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("bootstrap: %w; if other PEs are still at work, raise ROCSHMEM_WAIT_TIMEOUT", err)
		}
		return err
	}
	return g, nil
}

func joinWorld(ctx context.Context, cfg config.Config, world *mpi.World, want place) (*Group, error) {
	if want.rank != world.Rank || want.size >= 0 && want.size != world.Size {
		given := fmt.Sprintf("rank %d", want.rank)
		if want.size >= 0 {
			given += fmt.Sprintf(" of %d", want.size)
		}
		return nil, fmt.Errorf("bootstrap: %s says this is %s, but %s says rank %d of %d; "+
			"the MPI library must be the launcher's own (see LD_LIBRARY_PATH), and srun needs --mpi=pmix or --mpi=pmi2",
			want.source, given, world.Library, world.Rank, world.Size)
	}
	id, err := shareID(ctx, cfg.Bootstrap, world)
	if err != nil {
		return nil, advise(err, cfg)
	}
	return joinTCP(ctx, cfg, id, world.Rank, world.Size)
}

// shareID has rank 0 start the server, and gives all ranks its id or its error.
func shareID(ctx context.Context, settings config.Bootstrap, world *mpi.World) (ID, error) {
	// Not HOSTID: what counts here is whether the ranks share a loopback device.
	network, _ := os.Readlink("/proc/self/ns/net")
	here := []byte(thisHost() + network)
	places, err := world.Allgather(ctx, here)
	if err != nil {
		return ID{}, fmt.Errorf("bootstrap: %w", err)
	}
	var offer []byte
	if world.Rank == 0 {
		spread := slices.ContainsFunc(places, func(there []byte) bool { return !bytes.Equal(here, there) })
		if !spread && settings.SocketIfname == "" {
			settings.SocketIfname = "=lo,lo0"
		}
		offer = offerID(settings)
	}
	offers, err := world.Allgather(ctx, offer)
	if err != nil {
		return ID{}, fmt.Errorf("bootstrap: %w", err)
	}
	var id ID
	if id.UnmarshalText(offers[0]) != nil {
		return ID{}, &PeerError{Rank: 0, Cause: string(offers[0])}
	}
	return id, nil
}

// offerID returns the text of a new id, or of the reason that there is none.
func offerID(settings config.Bootstrap) []byte {
	id, err := newID(settings)
	if err != nil {
		return []byte(err.Error())
	}
	text, _ := id.MarshalText() // only the empty id has no text
	return text
}
