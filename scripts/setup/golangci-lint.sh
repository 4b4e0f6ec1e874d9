#!/bin/sh
# Runs golangci-lint from the PATH, or else from .tools/, where it is installed on first use.
set -eu

version=2.12.2
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/golangci-lint-$version"
PATH="$PATH:$tools/bin"
# Cached findings name their files by full path, so a cache shared with another checkout would report that one's.
export GOLANGCI_LINT_CACHE="$tools-cache"

if ! command -v golangci-lint >/dev/null; then
  # conda-forge has it built. Compiling it takes minutes.
  { command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "golangci-lint=$version"; } ||
    GOBIN="$tools/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
# By default it spends a third of its time collecting garbage.
GOGC=400 GOMEMLIMIT=4GiB exec golangci-lint "$@"
