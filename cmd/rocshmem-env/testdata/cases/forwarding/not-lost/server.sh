ROCSHMEM_HEAP_SIZE=4294967296 vllm serve model &
python client.py
