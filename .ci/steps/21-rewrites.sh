#!/usr/bin/env bash
# No rewrite is wrong or called safe without proof, and successors and answers are applied in every language.
set -euo pipefail

python3 "$SHARED/faults/run.py" "$BIN" "$SHARED/faults/rewrites" "$SHARED/faults/successors"
