#!/usr/bin/env bash
# Upgrades from start to finish, through the real OpenTofu, tsc, mypy and Go.
set -euo pipefail

python3 tests/real/upgrade/upgrades.py
