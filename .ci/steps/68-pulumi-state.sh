#!/usr/bin/env bash
# A resource whose type is migrated keeps its state, as the Pulumi CLI sees it with a file backend.
set -euo pipefail

version=3.125.0
prefix=$SCHEMAVIEW_SDK_CACHE/pulumi-$version
if ! "$prefix/venv/bin/python" -c 'import pulumi' 2>/dev/null; then
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --no-deps \
    "pulumi-core=$version" "pulumi-sdk-python=$version"
  python3 -m venv "$prefix/venv"
  "$prefix/venv/bin/pip" install --quiet --disable-pip-version-check "pulumi==$version" parver
fi
PATH=$prefix/bin:$PATH "$prefix/venv/bin/python" tests/real/pulumi_state/change_type.py "$BIN"
