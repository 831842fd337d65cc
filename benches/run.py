"""Runs the whole benchmark, or the areas named as arguments, and prints a Markdown table. See docs/performance.md."""

import importlib
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from harness import Bench

HERE = Path(__file__).resolve().parent


def main() -> int:
    repo = HERE.parent
    if "BIN" not in os.environ:
        subprocess.run(["cargo", "build", "--locked", "--release"], cwd=repo, check=True)
    binary = Path(os.environ.get("BIN", repo / "target/release/schemaview")).resolve()
    shared = Path(os.environ.get("SHARED", repo.parent / "shared")).resolve()
    cache = Path(os.environ.get("SCHEMAVIEW_SDK_CACHE", "~/.cache/schemaview-sdks")).expanduser()
    cache.mkdir(parents=True, exist_ok=True)
    areas = sys.argv[1:] or sorted(path.stem for path in (HERE / "areas").glob("[a-z]*.py"))
    print("| What | Measured | Target | |\n|---|---|---|---|")
    all_met = True
    for area in areas:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(binary, repo, shared, cache, Path(scratch))
            try:
                importlib.import_module(f"areas.{area}").measure(bench)
            except Exception:
                traceback.print_exc()
                bench.record(area, "could not be measured", "", False)
            all_met &= all(holds for *_, holds in bench.rows)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
