"""Migrating Go: beside only parsing, and at ten times the size."""

import shutil
from pathlib import Path

from areas.hcl import only_parsing
from areas.migrate import migrate
from harness import Bench, Timing

SITES_IN_A_PROGRAM = 12


def write_packages(bench: Bench, program: str, files: int) -> Path:
    """Every file is a package of its own, since each declares the same names."""
    source = bench.repo / "tests/real/go" / program / "main.go"
    folder = bench.scratch / f"{source.parent.name}-{files}"
    for number in range(files):
        (folder / f"part{number}").mkdir(parents=True)
        shutil.copyfile(source, folder / f"part{number}/main.go")
    return folder


def record(bench: Bench, what: str, folder: Path, timing: Timing, summary: str) -> None:
    if summary not in timing.output:
        raise RuntimeError(f"not the expected sites: {timing.output[-300:]}")
    bench.within(what, timing.seconds, "only parsing", only_parsing(bench, folder), 2)
    bench.memory(what, timing.megabytes, 300)


def measure(bench: Bench) -> None:
    small, large = (write_packages(bench, "programs/linode-outputs", files) for files in (200, 2000))
    timing = migrate(bench, large)
    record(bench, "`migrate` of 2,000 Go files", large, timing, f"{2000 * SITES_IN_A_PROGRAM} safe")
    bench.scales("`migrate` of Go files", migrate(bench, small), timing)

    losing = write_packages(bench, "recipes/lost-inline", 2000)
    timing = bench.time([bench.bin, "migrate", losing], exits=(1,))
    record(bench, "`go-yaml-lost-options` in each of 2,000 files", losing, timing, "2000 sites")
