SHOWN = ["NCCL_SOCKET_IFNAME"]  # args: check --variables rccl report.py
TUNED = ["NCCL_BUFFSIZE"]  # want note unresolved NCCL_BUFFSIZE
