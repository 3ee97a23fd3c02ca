rocm: 6.4
target: go
fail-on: note
exclude: old.sh
allow: unknown
