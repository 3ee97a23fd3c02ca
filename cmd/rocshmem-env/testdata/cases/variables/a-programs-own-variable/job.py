# args: check --variables rccl job.py
import subprocess

RCCL_DEBUG = "INFO"
subprocess.run(["./app"], env={"NCCL_DEBUG": RCCL_DEBUG, "NCCL_PROTOS": "LL"})  # want warning unknown NCCL_PROTOS
