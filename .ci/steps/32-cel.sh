#!/usr/bin/env bash
# CEL rules, their costs and values, patterns and formats, against a real API server.
set -euo pipefail

python3 tests/real/cel/differential.py "$BIN" --count 180
