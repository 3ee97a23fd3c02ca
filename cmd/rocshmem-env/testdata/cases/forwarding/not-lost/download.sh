export ROCSHMEM_HEAP_SIZE=4294967296
docker run --rm image python download.py
docker run --rm -e ROCSHMEM_HEAP_SIZE --device /dev/kfd image ./app
