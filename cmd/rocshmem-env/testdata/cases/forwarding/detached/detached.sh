export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE "does not reach the job: at line 3, docker run"
python prepare.py
docker run -d --device /dev/kfd image ./app
