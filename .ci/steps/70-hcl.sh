#!/usr/bin/env bash
# Migrated configurations validate with the real providers, and OpenTofu gives them the values that they had.
set -euo pipefail

XDG_STATE_HOME=$(mktemp -d)
export XDG_STATE_HOME
trap 'rm -rf "$XDG_STATE_HOME"' EXIT

python3 "$SHARED/migrations/hcl/score.py" "$BIN" "$SHARED/migrations/hcl/cases"
python3 "$SHARED/migrations/hcl/score.py" "$BIN" tests/real/hcl/cases
python3 tests/real/hcl/evaluate.py "$BIN" "$SHARED"
python3 tests/real/hcl/change_type.py "$BIN" "$SHARED"
