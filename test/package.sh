#!/bin/bash
# Builds the release, installs its .deb, and runs that outside the checkout, with no Go
# in the PATH. Needs Debian, goreleaser, groff, rpm, unzip and a C++ compiler, and root or sudo.
set -euo pipefail
cd "$(dirname "$0")/.."
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)

expect() {
	if [[ $2 != $3 ]]; then
		printf 'FAIL: %s\n%s\n' "$1" "$2"
		exit 1
	fi
	echo "ok: $1"
}

goreleaser release --snapshot --clean --timeout 60m
cd dist
sha256sum --check --quiet checksums.txt
expect 'five archives and four packages have checksums' "$(wc -l <checksums.txt)" 9
expect 'the archive for macOS' "$(tar tzf ./*_darwin_arm64.tar.gz | LC_ALL=C sort)" '*/completions/rocshmem-env.zsh*/man/rocshmem-env.1.gz*/rocshmem-env'
expect 'the archive for Windows' "$(unzip -Z1 ./*_windows_amd64.zip)" '*/rocshmem-env.exe*'
expect 'the .rpm' "$(rpm -qlp ./*_amd64.rpm)" '*/usr/bin/rocshmem-env*/usr/share/man/man1/rocshmem-env.1.gz*'

if dpkg -s rocshmem-go >/dev/null 2>&1; then
	echo 'package.sh: rocshmem-go is installed, and this test would remove it' >&2
	exit 1
fi
work=$(mktemp -d)
trap 'rm -rf "$work"; "${as_root[@]}" dpkg --purge rocshmem-go >/dev/null' EXIT
# Images of Debian tell dpkg to leave manuals out.
"${as_root[@]}" dpkg --path-include='/usr/share/*' --install ./*_"$(dpkg --print-architecture)".deb
version=$(dpkg-query -W -f '${Version}' rocshmem-go)
cp ../test/testdata/races/racy_flag_without_fence.hip "$work/racy.hip"
cd "$work"
PATH=/usr/bin:/bin:/usr/sbin:/sbin

for program in rocshmem-env rocshmem-run; do
	expect "$program knows its version" "$($program --version)" "$program version v${version/\~/-}"
	expect "its manual page draws no warning" "$(zcat /usr/share/man/man1/$program.1.gz | groff -man -ww -z 2>&1)" ''
done
expect 'the page has the commands' "$(zcat /usr/share/man/man1/rocshmem-env.1.gz | groff -man -Tascii -P-cbou)" '*rocshmem-env check*--unsafe-fixes*'
expect 'bash gets completions' "$(bash -c '. /usr/share/bash-completion/completions/rocshmem-env; complete -p rocshmem-env')" '*__start_rocshmem-env*'
# rocshmem-env: allow misread
expect 'the command catches 8GB' "$(ROCSHMEM_HEAP_SIZE=8GB rocshmem-env check || true)" '*takes 8 bytes*'
expect 'a race is found' "$(rocshmem-run racy.hip K '[256]' '[256]' '[8]' 2>&1 || true)" '*no fence between the put*'
