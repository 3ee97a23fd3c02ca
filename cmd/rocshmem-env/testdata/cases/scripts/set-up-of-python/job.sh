export ROCSHMEM_HEAP_SIZE=8589934592
source venv/bin/activate
eval "$(conda shell.bash hook)"
./app
# want value ROCSHMEM_HEAP_SIZE 8589934592
