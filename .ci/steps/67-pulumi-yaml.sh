#!/usr/bin/env bash
# Migrated Pulumi YAML programs, judged by the language's own type checker, which is built from its Go module.
set -euo pipefail

here=tests/real/pulumi_yaml
typecheck=$SCHEMAVIEW_SDK_CACHE/pulumi-yaml-typecheck
go build -C "$here/typecheck" -o "$typecheck" .
python3 "$here/programs.py" "$BIN" "$SHARED" "$typecheck"
