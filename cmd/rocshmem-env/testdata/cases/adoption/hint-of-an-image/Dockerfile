FROM rocm/dev-ubuntu-22.04:6.4.1
# args: check .
