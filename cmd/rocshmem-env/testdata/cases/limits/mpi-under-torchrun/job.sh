export ROCSHMEM_UNIQUEID_WITH_MPI=1  # want warning suspicious ROCSHMEM_UNIQUEID_WITH_MPI "no MPI job"
torchrun --nproc-per-node 8 train.py
