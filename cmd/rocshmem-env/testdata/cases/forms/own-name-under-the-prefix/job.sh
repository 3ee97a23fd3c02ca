export ROCSHMEM_FLAVOUR=gfx942  # want warning unknown ROCSHMEM_FLAVOUR "another prefix"
# want nofix unset
./build "$ROCSHMEM_FLAVOUR"
