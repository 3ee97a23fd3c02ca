source /etc/profile
set -o allexport
ROCSHMEM_HEAP_SIZE=8589934592
./app
# want value ROCSHMEM_HEAP_SIZE 8589934592
