"""Migrating Terraform files, every one of which changes, beside only parsing them."""

import re
import subprocess
from pathlib import Path

from harness import Bench, Timing

FILES_IN_A_MODULE = 10


def only_parsing(bench: Bench, folder: Path) -> float:
    """The seconds that it takes to read and parse the programs in `folder` on every core."""
    command = ["cargo", "bench", "--quiet", "--locked", "--bench", "parse", "--", str(folder)]
    return float(subprocess.run(command, cwd=bench.repo, check=True, stdout=subprocess.PIPE, text=True).stdout)


def write_modules(bench: Bench, files: int) -> Path:
    """Copies of two cases in one file: blocks to gather, and references to follow through names."""
    cases = bench.repo / "tests/real/hcl/cases"
    text = "\n".join(
        (cases / name / "before/main.tf").read_text() for name in ("03-through-names", "06-scattered-blocks")
    )
    folder = bench.scratch / f"terraform-{files}"
    for number in range(files):
        module = folder / f"module-{number // FILES_IN_A_MODULE}"
        module.mkdir(parents=True, exist_ok=True)
        own = text
        for name in ("app", "db", "web", "bare", "probe", "database", "facts", "byname", "hosts", "patcher", "all"):
            own = re.sub(rf"\b{name}\b", f"{name}_{number}", own)
        (module / f"{number}.tf").write_text(own)
    return folder


def migrate(bench: Bench, folder: Path) -> Timing:
    old, new = (bench.corpus / f"terraform/helm-{version}.json" for version in ("2.17.0", "3.1.2"))
    return bench.time([bench.bin, "migrate", "--from", old, "--to", new, folder], exits=(1,))


def measure(bench: Bench) -> None:
    what = "`migrate` of 2,000 `.tf` files"
    small, large = write_modules(bench, 200), write_modules(bench, 2000)
    timing = migrate(bench, large)
    if "24000 sites to migrate: 24000 safe" not in timing.output:
        raise RuntimeError(f"not the expected sites: {timing.output[-300:]}")
    bench.within(what, timing.seconds, "only parsing", only_parsing(bench, large), 3)
    bench.memory(what, timing.megabytes, 300)
    bench.scales("`migrate` of `.tf` files", migrate(bench, small), timing)
