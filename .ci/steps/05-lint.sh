#!/usr/bin/env bash
# Scripts and tests in other languages, by their usual linters.
set -euo pipefail

git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
ruff check --no-cache
ruff format --no-cache --check
MYPYPATH=benches mypy --strict --explicit-package-bases --cache-dir "$SCHEMAVIEW_SDK_CACHE/mypy" benches
