#!/bin/bash
# Usage: packaging/extras.sh FOLDER
#
# Writes the completions and the manual pages that a release ships. A page is the
# commands' own help, so the two cannot differ.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$1
rm -rf "${out:?}"/{bin,completions,man}
mkdir -p "$out"/{bin,completions,man}
CGO_ENABLED=0 go build -trimpath -o "$out/bin/" ./cmd/...
PATH=$(cd "$out/bin" && pwd):$PATH

for shell in bash zsh fish powershell; do
	rocshmem-env completion $shell >"$out/completions/rocshmem-env.${shell/powershell/ps1}"
done

# verbatim keeps roff from taking the text of a help for requests, escapes, hyphens or quotes.
verbatim() {
	echo .nf
	sed -e 's/\\/\\e/g; s/-/\\-/g; s/`/\\(ga/g; s/^/\\\&/' -e "s/'/\\\\(aq/g"
	echo .fi
}

# page PROGRAM SUMMARY [COMMAND...]
page() {
	local program=$1 summary=$2
	shift 2
	{
		printf '.TH %s 1 %s rocshmem-go\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n' \
			"${program^^}" "$(git log -1 --format=%cs)" "$program" "$summary"
		"$program" --help | verbatim
		for command; do
			echo ".SH \"$program $command\""
			"$program" "$command" --help | verbatim
		done
		printf '.SH "SEE ALSO"\nThe manual is in /usr/share/doc/rocshmem\\-go, or in the docs folder of an archive.\n'
	} | gzip -9n >"$out/man/$program.1.gz"
}

mapfile -t commands < <(rocshmem-env __complete '' 2>/dev/null | awk 'NF > 1 && $1 != "help" { print $1 }')
page rocshmem-env 'print and check the settings of a job' "${commands[@]}"
page rocshmem-run 'run a HIP kernel, and find its races'
