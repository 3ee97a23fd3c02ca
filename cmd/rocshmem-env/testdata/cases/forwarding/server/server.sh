export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job: at line 2, ssh"
ssh n1 "nohup vllm serve model >log 2>&1 &"
python bench.py
