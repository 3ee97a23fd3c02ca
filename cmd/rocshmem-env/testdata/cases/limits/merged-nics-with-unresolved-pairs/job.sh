export ROCSHMEM_GDA_MERGE_NICS=1
export ROCSHMEM_GDA_NUM_QPS_PER_PE_USR_CTX=$(./count-nics)  # want note unresolved ROCSHMEM_GDA_NUM_QPS_PER_PE_USR_CTX
srun ./app
