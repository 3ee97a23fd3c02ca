export "ROCSHMEM_$1=$2"  # want note unresolved
srun ./app
