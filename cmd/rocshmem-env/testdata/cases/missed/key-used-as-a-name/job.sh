declare -A wanted=([ROCSHMEM_HEAP_SIZE]=8GB)  # want note unresolved ROCSHMEM_HEAP_SIZE
for name in "${!wanted[@]}"; do
  echo "was ${!name}"
  merged[$name]=${wanted[$name]}
done
