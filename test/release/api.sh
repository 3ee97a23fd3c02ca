#!/usr/bin/env bash
# Fails if a Go program written against the release could stop compiling. The
# release is taken from git, so there is no record to update. It needs apidiff,
# from golang.org/x/exp/cmd/apidiff, in PATH.
set -euo pipefail
cd "$(dirname "$0")/../.."
release=6c51a14bdd449b961dda3aae6eaa4dccc88827e4
module=$(go list -m)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git cat-file -e "$release" 2>/dev/null || git fetch -q --unshallow
mkdir "$work/tree"
git archive "$release" | tar -x -C "$work/tree"
(cd "$work/tree" && apidiff -m -w "$work/api" "$module")

# apidiff exits with 0 whatever it finds, and names each internal package that it skips.
report=$(apidiff -m -incompatible "$work/api" "$module" 2>&1) || { echo "$report"; exit 1; }
if grep -v -e '^Ignoring internal package ' -e '^$' <<<"$report"; then
	echo "these changes would break programs written against ${release:0:7}" >&2
	exit 1
fi
echo "ok: the API of ${release:0:7} is kept"
