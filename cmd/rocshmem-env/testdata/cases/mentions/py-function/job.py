"""Starts the ranks. Never write

    ROCSHMEM_HEAP_SIZE=8GB
"""
import os
import subprocess


def main(large):
    env = os.environ.copy()
    env["ROCSHMEM_HEAP_SIZE"] = str(8 << 30 if large else 1 << 30)
    subprocess.run(["./app"], env=env)
