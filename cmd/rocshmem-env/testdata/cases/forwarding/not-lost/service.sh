export ROCSHMEM_HEAP_SIZE=4294967296
docker run -d --name cache redis:7
docker run -e ROCSHMEM_HEAP_SIZE image ./app
