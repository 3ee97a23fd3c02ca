export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE "does not reach the job: at line 3, docker run"
docker run -d -e ROCSHMEM_HEAP_SIZE --device /dev/kfd prefill
docker run -d --device /dev/kfd decode
