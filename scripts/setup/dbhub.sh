#!/bin/sh
# Installs the benchmark's peer under .tools/, with a Node that is new enough for it.
set -eu

tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools"

if [ ! -x "$tools/node/bin/node" ]; then
  if [ "$(node -p 'parseInt(process.versions.node)')" -ge 24 ]; then
    mkdir -p "$tools/node/bin"
    ln -sf "$(command -v node)" "$tools/node/bin/node"
  elif command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools/node" --override-channels --channel conda-forge nodejs=26
  else
    echo "DBHub needs a newer Node. Install Node 24 or later, or micromamba, then try again." >&2
    exit 1
  fi
fi

if [ ! -d "$tools/dbhub/node_modules/@bytebase/dbhub" ]; then
  PATH="$tools/node/bin:$PATH" npm install --prefix "$tools/dbhub" --omit=optional --ignore-scripts --no-audit --no-fund \
    @bytebase/dbhub@2.1.0 pg mariadb
fi
