#!/usr/bin/env bash
# The browser in tmux: search, saves, a broken save, a small window.
set -euo pipefail

# The language that somebody chose last is none of this test's business.
XDG_STATE_HOME=$(mktemp -d)
export XDG_STATE_HOME
trap 'rm -rf "$XDG_STATE_HOME"' EXIT

python3 "$SHARED/checks/terminal.py" "$BIN"
