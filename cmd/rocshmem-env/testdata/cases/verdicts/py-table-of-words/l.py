TYPES = {
    "ROCSHMEM_HEAP_SIZE": "int",  # want note unresolved ROCSHMEM_HEAP_SIZE
    "ROCSHMEM_BACKEND": "backend",  # want note unresolved ROCSHMEM_BACKEND
}
env = {"ROCSHMEM_GDA_PROVIDER": "mlx"}  # want error invalid ROCSHMEM_GDA_PROVIDER
start(env)
