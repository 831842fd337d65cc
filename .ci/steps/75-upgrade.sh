#!/usr/bin/env bash
# Finding versions, raising constraints, and configurations in every form.
set -euo pipefail

python3 "$SHARED/faults/run.py" "$BIN" "$SHARED/faults/upgrade"
