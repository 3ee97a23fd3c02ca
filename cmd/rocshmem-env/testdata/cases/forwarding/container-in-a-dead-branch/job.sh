if false; then docker run -d --name c -e ROCSHMEM_HEAP_SIZE=8589934592 image sleep 9; fi
docker exec c ./app
# want value ROCSHMEM_HEAP_SIZE 1073741824
