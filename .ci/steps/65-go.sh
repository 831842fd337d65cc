#!/usr/bin/env bash
# Migrated Go programs, and the callback recipes in all three languages, on the real SDKs.
set -euo pipefail

tests/real/go/install.sh
python="${SCHEMAVIEW_SDK_CACHE:-$HOME/.cache/schemaview-sdks}/go/venv/bin/python"
"$python" -B tests/real/go/recipes.py "$BIN" "$SHARED"
"$python" -B tests/real/go/upgrades.py "$BIN" "$SHARED"
