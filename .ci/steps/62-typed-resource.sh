#!/usr/bin/env bash
# The typed-custom-resource recipe, judged by tsc, pyright and Pulumi's mocks.
set -euo pipefail

tests/real/types/install.sh typescript python
python3 tests/real/typed_resource/run.py "$BIN"
