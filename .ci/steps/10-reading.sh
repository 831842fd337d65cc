#!/usr/bin/env bash
# Every published schema loads whole, and files as people save them read like clean ones.
set -euo pipefail

python3 "$SHARED/checks/load.py" "$BIN"
python3 "$SHARED/checks/inputs.py" "$BIN"
