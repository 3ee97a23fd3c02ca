package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ncclJob is a script of the usual size that sets NCCL's variables. Each has values and a name of its own.
const ncclJob = `#!/bin/bash
#SBATCH --nodes=%[1]d
set -euo pipefail
export NCCL_DEBUG=${NCCL_DEBUG:-WARN}
export NCCL_SOCKET_IFNAME=eth%[1]d
export NCCL_IB_HCA=mlx5_0,mlx5_1 NCCL_IB_GID_INDEX=3
export NCCL_MIN_NCHANNELS=%[1]d
export NCCL_BUFFSIZE=$((%[1]d * 1024 * 1024))
export RCCL_MSCCL_ENABLE=0
export NCCL_RUN_%[1]d_LABEL=nightly
if [ "${SLURM_NNODES:-1}" -gt 1 ]; then
  export NCCL_CROSS_NIC=1
fi
mkdir -p logs
for size in 1 8 64; do
  srun python3 train.py --size "$size" --steps 100 >"logs/$size.txt"
done
`

// benchLists holds "check --variables rccl" against a search for the same prefixes, in a tree
// that has no such name, and times it on scripts that all have some.
func benchLists(b *bench) {
	const scripts = 1000
	tool, jobs := b.buildCommand(), filepath.Join(b.dir, "jobs")
	succeed(os.MkdirAll(jobs, 0o755))
	for i := range scripts {
		succeed(os.WriteFile(filepath.Join(jobs, fmt.Sprint("job", i, ".sh")), fmt.Appendf(nil, ncclJob, i+1), 0o644))
	}
	tree := filepath.Join(strings.TrimSpace(string(must(command("go", "env", "GOROOT").Output()))), "src")
	in := func(dir string, args ...string) trial {
		return func() float64 {
			cmd := command(args[0], args[1:]...)
			cmd.Dir = dir
			if err := cmd.Run(); args[0] == tool || cmd.ProcessState.ExitCode() != 1 { // rg has found nothing
				succeed(err)
			}
			return cpuTime(cmd)
		}
	}
	check := []string{tool, "check", "--variables", "rccl", "."}
	t := medians(11, in(tree, check...), in(tree, "rg", "-l", "NCCL_|RCCL_|ROCSHMEM_|ROC_SHMEM_|RO_NET_", "."), in(jobs, check...))
	ratio("check --variables rccl of Go's sources", t[0], "rg -l for the prefixes", t[1])
	ratio("check --variables rccl of 1,000 scripts", t[2], "that of Go's sources", t[0])
}
