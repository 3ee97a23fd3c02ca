export ROCSHMEM_GDA_MERGE_NICS=1  # want warning no-effect ROCSHMEM_GDA_MERGE_NICS "one NIC"
srun ./app
