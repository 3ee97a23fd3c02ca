export ROCSHMEM_HEAP_SIZE=8589934592
docker run -d redis
python serve.py
# want value ROCSHMEM_HEAP_SIZE 8589934592
