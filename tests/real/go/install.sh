#!/usr/bin/env bash
# Installs the Node and Python SDKs that run the recipes' programs. Go fetches its own modules.
set -euo pipefail

home="${SCHEMAVIEW_SDK_CACHE:-$HOME/.cache/schemaview-sdks}/go"
cmp -s "$0" "$home/installed" && exit
mkdir -p "$home"
npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$home" \
    typescript@5.9.3 @types/node@20 @pulumi/pulumi@3.230.0 @pulumi/kubernetes@4.34.2
python3 -m venv "$home/venv"
"$home/venv/bin/pip" install --quiet --disable-pip-version-check --no-compile pulumi==3.272.0 pulumi-kubernetes==4.34.2
cp "$0" "$home/installed"
