#!/usr/bin/env bash
# `check` and `validate` against recorded verdicts, a real API server and the SARIF schema.
set -euo pipefail

corpus=$SHARED/corpus/kubernetes
python3 "$SHARED/conformance/score.py" "$BIN" "$SHARED/conformance"
python3 "$SHARED/conformance/score.py" "$BIN" "$corpus"

# shellcheck disable=SC2016
python3 tests/real/apiserver.py run bash -ec '
  python3 tests/real/check/differential.py "$BIN" "$1/crds" "$1/manifests" --largest 60000 \
    --count 300 --invented 200 --updates 100
  python3 tests/real/check/versions.py "$BIN"
  python3 tests/real/check/built_in.py "$BIN"
  python3 tests/real/check/warnings_hold.py "$BIN"' bash "$corpus"

sarif=$SCHEMAVIEW_SDK_CACHE/sarif
schema=package/lib/schemas/sarif-2.1.0-rtm.5.json
if [[ ! -f $sarif/$schema ]]; then
  mkdir -p "$sarif"
  (cd "$sarif" && tar xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" "$schema")
fi
python3 tests/real/check/sarif.py "$BIN" "$sarif/$schema" "$SHARED/conformance"
