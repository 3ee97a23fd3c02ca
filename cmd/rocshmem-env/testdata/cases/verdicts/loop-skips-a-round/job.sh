for b in default ipc gda; do
  if [[ $b == default ]]; then unset ROCSHMEM_BACKEND; else export ROCSHMEM_BACKEND=$b; fi
  mpirun -np 2 ./app
done
