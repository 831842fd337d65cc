#!/usr/bin/env bash
# Updates against recorded verdicts, and the loop of an operator's author.
set -euo pipefail

python3 "$SHARED/conformance-updates/score.py" "$BIN" "$SHARED/conformance-updates"
python3 "$SHARED/faults/run.py" "$BIN" "$SHARED/faults/authoring"
python3 tests/real/check/loop.py "$BIN"
