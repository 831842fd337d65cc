"""Migrating TypeScript and Python: beside the compiler, beside only parsing, and at ten times the size."""

import shutil
import subprocess
from pathlib import Path

from areas.hcl import only_parsing
from harness import Bench, Timing

FILES_IN_A_FOLDER = 20
# Every file has sites, and so is parsed a second time once it is rewritten.
PROGRAMS = {
    "TypeScript": ("ts-class-fields", "index.ts", 7),
    "Python": ("py-typed-dicts", "__main__.py", 4),
}


def migrate(bench: Bench, folder: Path) -> Timing:
    old, new = (bench.corpus / f"pulumi/linode-{version}/schema.json" for version in ("3.12.0", "5.1.1"))
    return bench.time([bench.bin, "migrate", "--from", old, "--to", new, folder], exits=(1,))


def write_copies(bench: Bench, source: Path, files: int) -> Path:
    folder = bench.scratch / f"{source.suffix[1:]}-{files}"
    for number in range(files):
        package = folder / f"part{number // FILES_IN_A_FOLDER}"
        package.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, package / f"file{number}{source.suffix}")
    return folder


def beside_tsc(bench: Bench, source: Path) -> None:
    tools = bench.cache / "migrate-bench"
    packages = ["typescript@5.9.3", "@types/node@20.9.5", "@pulumi/pulumi@3.230.0", "@pulumi/linode@3.12.0"]
    if not (tools / "node_modules/.bin/tsc").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", tools, *packages], check=True)
    folder = write_copies(bench, source, 1)
    ours = migrate(bench, folder)
    (folder / "node_modules").symlink_to(tools / "node_modules")
    options = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"]
    theirs = bench.time([tools / "node_modules/.bin/tsc", *options, "part0/file0.ts"], runs=3, cwd=folder)
    bench.faster("`migrate` of one TypeScript program", ours, "`tsc --noEmit`", theirs, 5)


def measure(bench: Bench) -> None:
    for language, (case, name, sites) in PROGRAMS.items():
        source = bench.repo / "tests/real/migrate/cases" / case / "before" / name
        if language == "TypeScript":
            beside_tsc(bench, source)
        small, large = write_copies(bench, source, 200), write_copies(bench, source, 2000)
        timing, what = migrate(bench, large), f"`migrate` of 2,000 {language} files"
        if f"{2000 * sites} sites to migrate: {2000 * sites} safe" not in timing.output:
            raise RuntimeError(f"not the expected sites: {timing.output[-300:]}")
        bench.within(what, timing.seconds, "only parsing", only_parsing(bench, large), 2)
        bench.memory(what, timing.megabytes, 300)
        bench.scales(f"`migrate` of {language} files", migrate(bench, small), timing)
