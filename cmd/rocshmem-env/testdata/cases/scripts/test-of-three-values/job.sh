nic=none
[ -d /a ] && nic=mlx5
[ -d /b ] && nic=bnxt
if [ "$nic" != none ]; then export ROCSHMEM_GDA_PROVIDER=$nic; fi
./app
