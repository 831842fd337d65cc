#!/usr/bin/env bash
# Upgrades from start to finish, through the real OpenTofu, tsc, mypy, Go, dotnet, Maven and Gradle.
set -euo pipefail

python3 tests/real/upgrade/upgrades.py
