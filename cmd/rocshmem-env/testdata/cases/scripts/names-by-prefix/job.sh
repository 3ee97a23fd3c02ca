export ROCSHMEM_HEAP_SIZE=8589934592
for n in ${!ROCSHMEM_@}; do x+=(-x $n); done
mpirun -H a,b "${x[@]}" ./app
# want value ROCSHMEM_HEAP_SIZE 8589934592
