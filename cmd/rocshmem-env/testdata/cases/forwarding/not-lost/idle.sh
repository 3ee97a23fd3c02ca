export ROCSHMEM_HEAP_SIZE=4294967296
docker run -dit --name c --device /dev/kfd image bash
docker exec -e ROCSHMEM_HEAP_SIZE c ./app
