#!/bin/bash
in_container() {
  while [[ $# -gt 0 ]]; do
    case "$1" in
      -e) given+=(-e "$2"); shift 2 ;;
      *) break ;;
    esac
  done
  if docker exec "${given[@]}" worker "$@"; then
    return
  fi
}
in_container -e ROCSHMEM_HEAP_SIZE=4294967296 python3 train.py $(cat flags)
