//go:build linux

package bootstrap

import (
	"context"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
)

// A place is a rank and a size, as someone other than MPI gives them.
type place struct {
	rank, size int // -1 if not given
	source     string
}

// UnderLauncher reports whether this process is a rank of mpirun, mpiexec or
// srun. The script that sbatch runs is not.
func UnderLauncher() bool {
	_, ok := mpi.Launched()
	return ok
}

// Launched joins the job that a launcher started, as [Join] does. MPI is used to
// pass an id around, and is started unless the program has done so. With no
// launcher, or one task, the job has one PE and MPI is not loaded.
func Launched(ctx context.Context, cfg config.Config) (*Group, error) {
	at, ok := mpi.Launched()
	if !ok || at.Size == 1 {
		groups, err := Local(cfg, 1)
		if err != nil {
			return nil, err
		}
		return groups[0], nil
	}
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, cfg.Bootstrap.Timeout)
	defer cancel()
	return joinMPI(ctx, cfg, place{rank: at.Rank, size: at.Size, source: "the launcher (" + at.Variable + ")"})
}
