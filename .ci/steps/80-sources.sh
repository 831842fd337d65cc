#!/usr/bin/env bash
# Live sources, through the real programs. The Pulumi CLI is built from its Go module.
set -euo pipefail
# shellcheck source=.ci/tools.sh
source .ci/tools.sh
need_programs openssl=openssl

version=v3.277.0
export PULUMI_CLI=$SCHEMAVIEW_SDK_CACHE/pulumi-cli-$version
if [[ ! -x $PULUMI_CLI/pulumi ]]; then
  command=github.com/pulumi/pulumi/pkg/v3/cmd/pulumi
  rm -rf "$PULUMI_CLI"
  mkdir -p "$PULUMI_CLI"
  (cd "$PULUMI_CLI" && go mod init cli && go get "$command@$version" && go build -mod=mod -o pulumi "$command") 2>&1 | tail -n 5
fi
if ! "$PULUMI_CLI/venv/bin/python" -c 'import pulumi' 2>/dev/null; then
  python3 -m venv --clear "$PULUMI_CLI/venv"
  "$PULUMI_CLI/venv/bin/pip" install --quiet --disable-pip-version-check pulumi==3.272.0
fi
python3 tests/real/sources/sources.py
