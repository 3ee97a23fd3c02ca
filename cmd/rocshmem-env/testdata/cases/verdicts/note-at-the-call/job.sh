TOP=/site/train
export ROCSHMEM_HEAP_SIZE=4294967296
mpirun -np 2 bash -c "$TOP/run.sh 8"  # want note unresolved "run.sh"
