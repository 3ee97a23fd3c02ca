export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE
id=$(docker run -d -e ROCSHMEM_HEAP_SIZE --device /dev/kfd image sleep infinity)
docker exec $id ./app
