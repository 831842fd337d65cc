#!/usr/bin/env bash
# Generated code, judged by the real compilers and SDKs.
set -euo pipefail

here=tests/real/types
bash "$here/install.sh"

python3 "$SHARED/checks/projection.py" "$BIN"
python3 "$SHARED/checks/typescript.py" "$BIN"
python3 "$here/cases.py" "$BIN" "$SHARED"
python3 "$here/judge.py" "$BIN" "$SHARED"
"$SCHEMAVIEW_SDK_CACHE/types/python/venv/bin/python" "$here/round_trip.py" "$BIN" "$SHARED" \
  cert-manager crossplane flux gateway-api istio karpenter traefik zalando-postgres
