#!/bin/sh
# Installs conda-forge's Trino server (750 MB), and Trino's own command-line client, under .tools/trino.
set -eu
prefix=$(cd "$(dirname "$0")/../.." && pwd)/.tools/trino

if [ ! -d "$prefix/opt/trino-server" ]; then
  command -v micromamba >/dev/null || { echo "Installing Trino needs micromamba (https://mamba.readthedocs.io)." >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge trino-server=434
fi
if [ ! -f "$prefix/trino-cli-executable.jar" ]; then
  command -v mvn >/dev/null || { echo "Installing Trino's client needs Maven (mvn)." >&2; exit 1; }
  mvn --quiet --batch-mode dependency:copy -Dartifact=io.trino:trino-cli:476:jar:executable -Dmdep.stripVersion -DoutputDirectory="$prefix"
fi
