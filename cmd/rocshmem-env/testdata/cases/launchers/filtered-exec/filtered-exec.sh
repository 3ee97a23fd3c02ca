export ROCSHMEM_GDA_SQ_SIZE=4096  # want warning no-effect ROCSHMEM_GDA_SQ_SIZE "ROCSHMEM_GDA_SQ_SIZE"
rocshmem-env exec --rocm 7.2 -- mpirun -H a,b -x ROCSHMEM_GDA_SQ_SIZE ./app
# args: check --rocm 7.2 filtered-exec.sh
