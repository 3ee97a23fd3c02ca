export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job: at line 2, ssh"
ssh n2 "cd /w && python worker.py" &
torchrun --nnodes 2 train.py
