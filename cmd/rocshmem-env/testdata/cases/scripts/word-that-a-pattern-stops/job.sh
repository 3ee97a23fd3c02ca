S=auto; foo && S=8589934592
[[ $S =~ ^[0-9]+$ ]] && export ROCSHMEM_HEAP_SIZE=$S
./app
# want value ROCSHMEM_HEAP_SIZE null
