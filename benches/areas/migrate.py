"""Migrating TypeScript and Python: beside the compiler, beside only parsing, and at ten times the size."""

import shutil
import subprocess
from pathlib import Path

from areas.hcl import only_parsing
from harness import Bench, Timing

FILES_IN_A_FOLDER = 20
# For each language: a program with its number of sites, and one that uses the provider and has none.
PROGRAMS = {
    "TypeScript": ("ts-class-fields/before/index.ts", 5, "ts-decoy-merged-names/before/index.ts"),
    "Python": ("py-typed-dicts/before/__main__.py", 4, "py-decoy-own-classes/before/__main__.py"),
}


def migrate(bench: Bench, folder: Path) -> Timing:
    old, new = (bench.corpus / f"pulumi/linode-{version}/schema.json" for version in ("3.12.0", "5.1.1"))
    return bench.time([bench.bin, "migrate", "--from", old, "--to", new, folder], exits=(1,))


def write_copies(bench: Bench, sources: list[Path], files: int) -> Path:
    folder = bench.scratch / f"{sources[0].suffix[1:]}-{len(sources)}-{files}"
    for number in range(files):
        source = sources[number % len(sources)]
        package = folder / f"part{number // FILES_IN_A_FOLDER}"
        package.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, package / f"file{number}{source.suffix}")
    return folder


def beside_tsc(bench: Bench, source: Path) -> None:
    tools = bench.cache / "migrate-bench"
    packages = ["typescript@5.9.3", "@types/node@20.9.5", "@pulumi/pulumi@3.230.0", "@pulumi/linode@3.12.0"]
    if not (tools / "node_modules/.bin/tsc").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", tools, *packages], check=True)
    folder = write_copies(bench, [source], 1)
    ours = migrate(bench, folder)
    (folder / "node_modules").symlink_to(tools / "node_modules")
    options = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"]
    theirs = bench.time([tools / "node_modules/.bin/tsc", *options, "part0/file0.ts"], runs=3, cwd=folder)
    bench.faster("`migrate` of one TypeScript program", ours, "`tsc --noEmit`", theirs, 5)


def beside_parsing(bench: Bench, what: str, folder: Path, sites: int) -> Timing:
    timing = migrate(bench, folder)
    if f"{sites} sites to migrate: {sites} safe" not in timing.output:
        raise RuntimeError(f"not the expected sites: {timing.output[-300:]}")
    bench.within(what, timing.seconds, "only parsing", only_parsing(bench, folder), 2)
    return timing


def measure(bench: Bench) -> None:
    cases = bench.repo / "tests/real/migrate/cases"
    beside_tsc(bench, cases / PROGRAMS["TypeScript"][0])
    for language, (program, sites, decoy) in PROGRAMS.items():
        what = f"`migrate` of 2,000 {language} files"
        mixed = write_copies(bench, [cases / program, *[cases / decoy] * 9], 2000)
        beside_parsing(bench, f"{what}, one in ten rewritten", mixed, 200 * sites)
        # A rewritten file is parsed a second time, so this is the worst case.
        small, large = (write_copies(bench, [cases / program], files) for files in (200, 2000))
        timing = beside_parsing(bench, f"{what}, all rewritten", large, 2000 * sites)
        bench.memory(what, timing.megabytes, 300)
        bench.scales(f"`migrate` of {language} files", migrate(bench, small), timing)
