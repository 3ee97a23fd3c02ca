#!/bin/bash
# Has pre-commit install our hook from this clone's last commit, and run it in a new repository.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
dir=$(mktemp -d)
trap 'chmod -R u+w "$dir"; rm -rf "$dir"' EXIT
GOMODCACHE=$(go env GOMODCACHE) # or pre-commit downloads each module again
export GOMODCACHE PRE_COMMIT_HOME=$dir/cache

git init -q "$dir/user"
cd "$dir/user"
cat >.pre-commit-config.yaml <<END
repos:
  - repo: $clone
    rev: $(git -C "$clone" rev-parse HEAD)
    hooks:
      - id: rocshmem-env
      - {id: rocshmem-env, alias: fix, args: [--fix], stages: [manual]}
END
echo "export ROCSHMEM_HEAP_SIZE=8GB" >job.sh # rocshmem-env: allow misread
git add .

if out=$(pre-commit run --all-files); then
	echo "the hook passed a bad file: $out" >&2
	exit 1
fi
grep 'job.sh:1: error' <<<"$out" || { echo "$out" >&2 && exit 1; }
pre-commit run fix --all-files --hook-stage manual && exit 1 # it fails for having changed the file
git add .
pre-commit run --all-files
grep -x "export ROCSHMEM_HEAP_SIZE=8589934592" job.sh
