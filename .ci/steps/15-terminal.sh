#!/usr/bin/env bash
# The browser in tmux: search, saves, a broken save, a small window.
set -euo pipefail

python3 "$SHARED/checks/terminal.py" "$BIN"
