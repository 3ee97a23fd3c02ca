declare -A wanted
wanted[ROCSHMEM_HEAP_SIZE]=8GB  # want error misread ROCSHMEM_HEAP_SIZE
for name in "${!wanted[@]}"; do echo "was ${!name}"; done
