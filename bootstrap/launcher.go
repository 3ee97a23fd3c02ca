//go:build linux

package bootstrap

import (
	"context"
	"os"
	"strconv"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
)

// A place is a rank and a size, as someone other than MPI gives them.
type place struct {
	rank, size int // -1 if not given
	source     string
}

// launchers lists the variables that launchers set. mpirun and mpiexec come
// first, because their ranks inherit Slurm's variables from a daemon.
var launchers = []struct {
	mark, rank, size string
	abi              mpi.ABI
}{
	{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", mpi.OpenMPI},
	{"PMI_RANK", "PMI_RANK", "PMI_SIZE", mpi.MPICH},
	{"SLURM_STEP_ID", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", mpi.OpenMPI},
	{"PMIX_RANK", "PMIX_RANK", "PMIX_SIZE", mpi.OpenMPI},
	{"PMI_ID", "PMI_ID", "PMI_SIZE", mpi.MPICH},
}

// firstSpecialStep is where the ids begin that Slurm gives to the batch script
// and to the shell of salloc.
const firstSpecialStep = 0xfffffff0

// launch returns the place that a launcher gave this process, and the kind of
// MPI that most likely belongs to it.
func launch() (place, mpi.ABI, bool) {
	for _, l := range launchers {
		mark, rank := number(l.mark), number(l.rank)
		if mark >= 0 && mark < firstSpecialStep && rank >= 0 {
			return place{rank: rank, size: number(l.size), source: "the launcher (" + l.rank + ")"}, l.abi, true
		}
	}
	return place{}, mpi.OpenMPI, false
}

// number returns the value of a variable, or -1.
func number(name string) int {
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		return -1
	}
	return n
}

// UnderLauncher reports whether this process is a rank of mpirun, mpiexec or
// srun. The script that sbatch runs is not.
func UnderLauncher() bool {
	_, _, ok := launch()
	return ok
}

// Launched joins the job that a launcher started, as [Join] does. MPI is used to
// pass an id around, and is started unless the program has done so. With no
// launcher, or one task, the job has one PE and MPI is not loaded.
func Launched(ctx context.Context, cfg config.Config) (*Group, error) {
	at, _, ok := launch()
	if !ok || at.size == 1 {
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
	return joinMPI(ctx, cfg, at)
}
