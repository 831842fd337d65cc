"""Migrating Go: beside only parsing, and at ten times the size."""

import shutil
from pathlib import Path

import migrations
from areas.migrate import migrate
from harness import Bench, Command

SITES_IN_A_PROGRAM = 12


def write_packages(bench: Bench, program: str, files: int) -> Path:
    """Every file is a package of its own, since each declares the same names."""
    source = bench.repo / "tests/real/go" / program / "before/main.go"
    folder = bench.scratch / f"{Path(program).name}-{files}"
    for number in range(files):
        (folder / f"part{number}").mkdir(parents=True)
        shutil.copyfile(source, folder / f"part{number}/main.go")
    return folder


def connect(folder: Path) -> None:
    """Makes one program of the packages, by an import that they all have."""
    for file in folder.rglob("main.go"):
        file.write_text(file.read_text().replace("import (", 'import (\n\t_ "example.com/all/common"', 1))
    (folder / "common").mkdir()
    (folder / "common/common.go").write_text("package common\n")
    (folder / "go.mod").write_text("module example.com/all\n")


def measure(bench: Bench) -> None:
    what = "`migrate` of 2,000 Go files"
    small, large = (migrate(bench, write_packages(bench, "programs/linode-outputs", files)) for files in (200, 2000))
    migrations.beside_parsing(bench, what, large, f"{2000 * SITES_IN_A_PROGRAM} safe", 4)
    migrations.with_rewrites(bench, what, large)
    migrations.scales(bench, "`migrate` of Go files", small, large)

    connect(Path(large[-1]))
    migrations.beside_parsing(bench, f"{what}, all of one program", large, f"{2000 * SITES_IN_A_PROGRAM} safe", 5)

    losing: Command = [bench.bin, "migrate", write_packages(bench, "recipes/lost-inline", 2000)]
    migrations.beside_parsing(bench, "`go-yaml-lost-options` in each of 2,000 files", losing, "2000 sites", 4)
