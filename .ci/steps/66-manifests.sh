#!/usr/bin/env bash
# Migrated manifests, beside upstream's own and on a real API server.
set -euo pipefail
# shellcheck source=.ci/tools.sh
source .ci/tools.sh
need_programs openssl=openssl ps=procps

python3 "$SHARED/checks/manifests.py" "$BIN"
python3 tests/real/manifests/dry_run.py "$BIN" "$SHARED"
