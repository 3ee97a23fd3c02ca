//go:build linux

package mpi

import (
	"errors"
	"os"
	"slices"
	"strconv"
)

// Launch is what a launcher tells a process through its environment.
type Launch struct {
	Rank, Size int    // Size is -1 if it is not given
	Variable   string // the one that gave the rank
	ABI        ABI    // that of the MPI which most likely belongs to the launcher
}

// launchers lists the variables that launchers set. mpirun and mpiexec come
// first, because their ranks inherit Slurm's variables from a daemon.
var launchers = []struct {
	mark, rank, size string
	abi              ABI
}{
	{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", OpenMPI},
	{"PMI_RANK", "PMI_RANK", "PMI_SIZE", MPICH},
	{"SLURM_STEP_ID", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", OpenMPI},
	{"PMIX_RANK", "PMIX_RANK", "PMIX_SIZE", OpenMPI},
	{"PMI_ID", "PMI_ID", "PMI_SIZE", MPICH},
}

// firstSpecialStep is where the ids begin that Slurm gives to the batch script
// and to the shell of salloc.
const firstSpecialStep = 0xfffffff0

// Launched reports whether a launcher started this process, and how.
func Launched() (Launch, bool) {
	for _, l := range launchers {
		mark, rank := number(l.mark), number(l.rank)
		if mark >= 0 && mark < firstSpecialStep && rank >= 0 {
			return Launch{rank, number(l.size), l.rank, l.abi}, true
		}
	}
	return Launch{ABI: OpenMPI}, false
}

// number returns the value of a variable, or -1.
func number(name string) int {
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		return -1
	}
	return n
}

func anySet(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return os.Getenv(name) != "" })
}

// InOneTaskStep reports whether this process is in an srun step of one task, such
// as an interactive shell, with no mpirun or mpiexec in between.
func InOneTaskStep() bool {
	l, ok := Launched()
	return ok && l.Size == 1 && number("SLURM_STEP_NUM_TASKS") == 1 && !anySet("OMPI_COMM_WORLD_RANK", "MPI_LOCALNRANKS")
}

// checkSrun refuses what Open MPI would answer by aborting the process. A user
// who has chosen its pmix component may have one that works with plain srun.
func checkSrun(abi ABI) error {
	l, ok := Launched()
	if !ok || l.Variable != "SLURM_PROCID" || abi != OpenMPI || anySet("PMIX_RANK", "PMI_FD", "PALS_RANKID", "OMPI_MCA_pmix") {
		return nil
	}
	return errors.New("srun gave this process no way to reach the other ranks; " +
		"use srun --mpi=pmix for Open MPI, or --mpi=pmi2 for MPICH, or set SLURM_MPI_TYPE (srun --mpi=list shows what this cluster has)")
}
