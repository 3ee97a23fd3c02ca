//go:build linux

// Package bootstrap lets the PEs of a job find each other, agree on their
// settings, exchange bytes, and learn when one of them fails.
//
// There are three ways to meet, and each gives every PE a [Group]:
//
//   - [Local], for the PEs of one process. It needs nothing installed.
//   - [Launched], for the ranks of mpirun, mpiexec or srun. It loads MPI.
//   - [Join], for processes that were handed an [ID]. It needs only TCP.
//
// The secret in an ID keeps out stray connections and other jobs. Traffic is not
// encrypted, so it does not keep out someone who can read the network.
package bootstrap
