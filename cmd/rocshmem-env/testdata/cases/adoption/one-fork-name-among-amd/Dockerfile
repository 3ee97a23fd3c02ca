FROM rocm/dev-ubuntu-22.04:7.2
# args: check .
