export ROCSHMEM_HEAP_SIZE=4294967296
./app
echo "ROCSHMEM_HEAP_SIZE: $((ROCSHMEM_HEAP_SIZE >> 30)) GB" | tee run.log  # want note unresolved ROCSHMEM_HEAP_SIZE
echo "ROCSHMEM_MAX_NUM_TEAMS: -1" >next.yaml  # want error invalid ROCSHMEM_MAX_NUM_TEAMS
