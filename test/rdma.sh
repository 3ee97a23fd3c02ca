#!/bin/bash
# Usage: test/rdma.sh [PATTERN]
#
# Runs the tests that need RDMA devices, or those of them that match a pattern, in
# one boot of the machine of guest.sh. All compiling is done outside it.
set -euo pipefail
cd "$(dirname "$0")"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rocshmem-guest
mkdir -p "$cache"
built=$(mktemp -d "$cache/tests.XXXXXX")
trap 'rm -rf "$built"' EXIT

go test -c -tags rdma -o "$built/" ../backends/gda .

# The compiler's path is part of the key of a cached kernel.
# rocshmem-env: allow no-effect
settings=("CXX=$(command -v c++)" ROCSHMEM_HIP_PLATFORM=cpu ROCSHMEM_TEST_NO_SKIP=1)
env "${settings[@]}" XDG_CACHE_HOME="$built/cache" "$built/test.test" -test.run '^TestKernelsForTheGuest$'

# The runtime trusts only a cache that its own user owns, hence the copy.
./guest.sh env "${settings[@]}" bash -c '
	cp -r "$1/cache" "$HOME/.cache"
	status=0
	for tests in "$1"/*.test; do "$tests" -test.v -test.run "$2" || status=1; done
	exit $status' tests "$built" "${1:-^TestRDMA|^TestMaxNumContexts/gda}"
