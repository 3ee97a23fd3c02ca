export ROCSHMEM_HEAP_SIZE=4294967296  # want warning no-effect ROCSHMEM_HEAP_SIZE "has no effect: at line 3, the module site replaces it"
module use ./mods
module load site
srun ./app
# args: check module.sh
