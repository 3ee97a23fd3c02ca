source env.sh
export ROCSHMEM_MAX_NUM_CONTEXTS=64
./app
