export ROCSHMEM_HEAP_SIZE=8589934592
if [ "${CREATE:-0}" = 1 ]; then docker run -d --name c -e ROCSHMEM_HEAP_SIZE image sleep 9; fi
docker exec c ./app
