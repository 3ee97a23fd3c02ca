S=${S:-none}
case $S in none) ;; *) export ROCSHMEM_HEAP_SIZE=$S;; esac  # want note unresolved ROCSHMEM_HEAP_SIZE
./app
# want value ROCSHMEM_HEAP_SIZE 1073741824
