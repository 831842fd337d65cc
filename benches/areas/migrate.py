"""Migrating TypeScript and Python: beside the compiler, beside only parsing, and at ten times the size."""

import shutil
import subprocess
from pathlib import Path

import migrations
from harness import Bench, Command

FILES_IN_A_FOLDER = 20
# For each language: a program with its number of sites, and one that uses the provider and has none.
PROGRAMS = {
    "TypeScript": ("ts-class-fields/before/index.ts", 5, "ts-decoy-merged-names/before/index.ts"),
    "Python": ("py-typed-dicts/before/__main__.py", 4, "py-decoy-own-classes/before/__main__.py"),
}


def migrate(bench: Bench, folder: Path) -> Command:
    """Without deprecations, so that every site has a rewrite."""
    *command, last = migrations.upgrade(
        bench, "pulumi/linode-3.12.0/schema.json", "pulumi/linode-5.1.1/schema.json", folder
    )
    return [*command, "--keep-deprecated", last]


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
    ours = bench.time(migrate(bench, folder), exits=(1,))
    (folder / "node_modules").symlink_to(tools / "node_modules")
    options = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"]
    theirs = bench.time([tools / "node_modules/.bin/tsc", *options, "part0/file0.ts"], runs=3, cwd=folder)
    bench.faster("`migrate` of one TypeScript program", ours, "`tsc --noEmit`", theirs, 5)


def all_safe(sites: int) -> str:
    return f"{sites} sites to migrate: {sites} safe"


def measure(bench: Bench) -> None:
    cases = bench.repo / "tests/real/migrate/cases"
    beside_tsc(bench, cases / PROGRAMS["TypeScript"][0])
    for language, (program, sites, decoy) in PROGRAMS.items():
        what = f"`migrate` of 2,000 {language} files"
        mixed = migrate(bench, write_copies(bench, [cases / program, *[cases / decoy] * 9], 2000))
        migrations.beside_parsing(bench, f"{what}, sites in one of ten", mixed, all_safe(200 * sites), 4)
        small, large = (migrate(bench, write_copies(bench, [cases / program], files)) for files in (200, 2000))
        migrations.beside_parsing(bench, what, large, all_safe(2000 * sites), 4)
        migrations.with_rewrites(bench, what, large)
        migrations.scales(bench, f"`migrate` of {language} files", small, large)
