#!/usr/bin/env bash
# Migrated TypeScript, JavaScript and Python, judged by the real SDKs' types and under Pulumi's mocks.
set -euo pipefail

scorer=$SHARED/migrations/pulumi/score.py
python3 "$scorer" "$BIN" "$SHARED/migrations/pulumi/cases" --min 1
python3 "$scorer" "$BIN" tests/real/migrate/cases --min 1

tests/real/types/install.sh typescript python
upjet=$SHARED/corpus/kubernetes/pairs/upjet-gcp
python3 -B tests/real/migrate/own_crds.py "$BIN" "$upjet"/{old,new}/storage.gcp.upbound.io_buckets.yaml
