#!/usr/bin/env bash
# Real release pairs give the known changes, and docs/rules.md is what the catalogue says.
set -euo pipefail

python3 "$SHARED/checks/diff.py" "$BIN"
"$BIN" rules --format markdown | diff -u docs/rules.md - ||
  { echo "Run: schemaview rules --format markdown > docs/rules.md" >&2; exit 1; }
