ROCSHMEM_BOOTSTRAP_HOSTID=node srun -N 4 ./app  # want warning suspicious ROCSHMEM_BOOTSTRAP_HOSTID "pass for one"
