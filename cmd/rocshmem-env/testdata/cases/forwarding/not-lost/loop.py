import subprocess
settings = {"ROCSHMEM_HEAP_SIZE": "4294967296"}
command = ["docker", "run"]
for name, value in settings.items():
    command += ["-e", f"{name}={value}"]
