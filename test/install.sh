#!/bin/bash
# Installs the last commit as a user would, through a git URL, and tries the results
# outside the checkout. Dependencies come from this machine's module cache.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
module=github.com/rocshmem-go/rocshmem
commit=$(git -C "$repository" rev-parse HEAD)
(cd "$repository" && go mod download)
cache=$(go env GOMODCACHE)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git init -q --bare -b main "$work/origin"
git -C "$work/origin" fetch -q --update-shallow "$repository" HEAD:main
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/origin.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
export GOPRIVATE=$module GOPROXY=file://$cache/cache/download GOSUMDB=off GOMODCACHE=$work/modules GOBIN=$work/bin
export GOFLAGS='-modcacherw -trimpath' CGO_ENABLED=0
cd "$work"

expect() {
	if [[ $2 != $3 ]]; then
		printf 'FAIL: %s\n%s\n' "$1" "$2"
		exit 1
	fi
	echo "ok: $1"
}

go install "$module/cmd/rocshmem-env@$commit"
# rocshmem-env: allow misread
expect 'the installed command catches 8GB' "$(ROCSHMEM_HEAP_SIZE=8GB bin/rocshmem-env check || true)" '*takes 8 bytes*'
expect 'it knows its version' "$(bin/rocshmem-env --version)" "*v[0-9]*"

mkdir -p user/settings
cp -r "$repository"/examples/* user/
cd user
cat >settings/main.go <<GO
package main

import "$module/config"

func main() {
	cfg, err := config.Load()
	println(cfg.HeapSize.String(), err == nil)
}
GO
go mod init example.com/user 2>/dev/null
go get "$module/shmem@$commit" "$module/check@$commit"
go build ./...
echo 'ok: every example builds outside the repository'
# rocshmem-env: allow misread
expect 'a module that imports config' "$(ROCSHMEM_HEAP_SIZE=8GB go run ./settings 2>&1)" '8 GiB true'
expect 'it compiles no other module than caarlos0/env' \
	"$(go list -deps -f '{{with .Module}}{{.Path}}{{end}}' "$module/config" | sort -u | xargs)" \
	"github.com/caarlos0/env/v11 $module"
expect 'a module that imports shmem runs a kernel' "$(go run ./ring -n 3)" '*PE 1 got 0*'
