#!/usr/bin/env bash
# Search, examples, plain types and references, as people take them.
set -euo pipefail

python3 "$SHARED/faults/run.py" "$BIN" "$SHARED/faults/previews"
