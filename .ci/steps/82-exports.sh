#!/usr/bin/env bash
# Exports in the programs that they are for, and the page's script through its linter and type checker.
set -euo pipefail
# shellcheck source=.ci/tools.sh
source .ci/tools.sh
need_programs chromium=chromium

python3 tests/real/exports/exports.py

tools=$SCHEMAVIEW_SDK_CACHE/page-tools
[[ -x $tools/node_modules/.bin/tsc ]] ||
  npm install --silent --prefix "$tools" puppeteer-core@24.10.0 typescript@5.9.3 oxlint@1.0.0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$tools/node_modules/.bin/oxlint" --deny-warnings assets/page/page.js tests/real/exports/page.mjs
"$tools/node_modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --target es2022 --moduleDetection force assets/page/page.js
"$BIN" snapshot tests/data/formats --format html --out "$scratch/page.html"
HOME=$scratch node tests/real/exports/page.mjs "$tools" "$(type -P chromium)" "$scratch/page.html"
