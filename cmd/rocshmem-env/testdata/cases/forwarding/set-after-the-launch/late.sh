srun ./app
export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job: it reaches python, but not the job at line 1"
python plot.py
