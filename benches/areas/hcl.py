"""Migrating Terraform files, every one of which changes, beside only parsing them."""

import re
from pathlib import Path

import migrations
from harness import Bench

FILES_IN_A_MODULE = 10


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


def measure(bench: Bench) -> None:
    dumps = "terraform/helm-2.17.0.json", "terraform/helm-3.1.2.json"
    small, large = (migrations.upgrade(bench, *dumps, write_modules(bench, files)) for files in (200, 2000))
    migrations.beside_parsing(bench, "`migrate` of 2,000 `.tf` files", large, "24000 sites to migrate: 24000 safe", 3)
    migrations.with_rewrites(bench, "`migrate` of 2,000 `.tf` files", large)
    migrations.scales(bench, "`migrate` of `.tf` files", small, large)
