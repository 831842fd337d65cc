#!/usr/bin/env bash
# No gate passes on what it did not read, and no command loses a file or prints a secret.
set -euo pipefail

python3 "$SHARED/faults/run.py" "$BIN" "$SHARED/faults/verdicts"
