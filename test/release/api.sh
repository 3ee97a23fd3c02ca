#!/usr/bin/env bash
# Usage: api.sh [RELEASE]
#
# Fails if a Go program written against the release could stop compiling, unless
# CHANGELOG.md tells its author what to do. One item of the list under "## Unreleased"
# must then hold both "Upgrade:" and the identifier in backquotes, written as
#
#	`shmem.Team`  `shmem.Team.Split`  `envvar.Registry.Load`  `ipc.Check`
#
# with no star, parentheses or type parameters. A package that is gone is written as
# its import path. To name a type does not name its methods or fields.
#
# The release is taken from git, so there is no record to update. The script needs
# apidiff, from golang.org/x/exp/cmd/apidiff, in PATH.
set -euo pipefail
cd "$(dirname "$0")/../.."
release=${1:-d2757c7803e3c693603f91cee0f277959fccf842}
module=$(go list -m)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git cat-file -e "$release" 2>/dev/null || git fetch -q --unshallow
mkdir "$work/tree"
git archive "$release" | tar -x -C "$work/tree"
(cd "$work/tree" && apidiff -m -w "$work/api" "$module")

# apidiff exits with 0 whatever it finds, and names each internal package that it skips.
report=$(apidiff -m -incompatible "$work/api" "$module" 2>&1) || { echo "$report"; exit 1; }

# The unreleased items that give an upgrade step, each on one line.
upgrades=$(awk '
	/^## / { unreleased = ($2 == "Unreleased") }
	unreleased { printf "%s%s", (/^([-*] |[^ \t])/ ? "\n" : " "), $0 }
' CHANGELOG.md | sed -n '/^[-*] .*Upgrade:/p')

# identifier turns "- ./envvar.(*Registry[T]).Load: removed" into "envvar.Registry.Load".
identifier() {
	sed -E 's/^- //; s/: .*//; s/\[.*\]//; s/, method set of .*//; s/[(*)]//g; s|^\./(.*/)?||; s/^package //' <<<"$1"
}

named=0 unnamed=0
while read -r change; do
	case $change in '' | 'Ignoring internal package '*) continue ;; esac
	name=\`$(identifier "$change")\`
	if [[ $upgrades == *"$name"* ]]; then
		named=$((named + 1))
	else
		unnamed=$((unnamed + 1))
		printf '%s\n  undo this, or name %s and its "Upgrade:" in an unreleased item of CHANGELOG.md\n' "$change" "$name" >&2
	fi
done <<<"$report"
if ((unnamed > 0)); then
	echo "these changes would break programs written against ${release:0:7}" >&2
	exit 1
fi
echo "ok: CHANGELOG.md names each break of the API of ${release:0:7} ($named in all)"
