#!/usr/bin/env bash
# Migrated C# and Java, compiled against SDKs from Pulumi's generator and run under mocks.
set -euo pipefail

tests/real/types/install.sh java csharp
python3 "$SHARED/faults/run.py" "$BIN" "$SHARED/faults/languages"
python3 tests/real/compiled/judge.py "$BIN" java
python3 tests/real/compiled/judge.py "$BIN" csharp
