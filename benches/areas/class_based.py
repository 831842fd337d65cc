"""Migrating C# and Java: beside only parsing, and at ten times the size."""

from pathlib import Path

import migrations
from areas.migrate import all_safe, migrate
from harness import Bench

# For each language: a program of two files, its number of sites, and the name of a project's file.
PROGRAMS = {
    "C#": ("csharp-read-outputs", 9, "app.csproj"),
    "Java": ("java-read-outputs", 17, "pom.xml"),
}


def write_projects(bench: Bench, program: str, project: str, count: int) -> Path:
    """Each copy is a project of its own, with a package of its own."""
    before = bench.shared / "faults/languages" / program / "before"
    sources = {path.name: path.read_text() for path in before.rglob("*") if path.is_file()}
    folder = bench.scratch / f"{program}-{count}"
    for number in range(count):
        copy = folder / f"part{number}"
        copy.mkdir(parents=True)
        (copy / project).write_text("<Project/>\n")
        for name, text in sources.items():
            (copy / name).write_text(text.replace("package fleet;", f"package part{number};"))
    return folder


def measure(bench: Bench) -> None:
    for language, (program, sites, project) in PROGRAMS.items():
        what = f"`migrate` of 2,000 {language} files"
        small, large = (migrate(bench, write_projects(bench, program, project, count)) for count in (100, 1000))
        migrations.beside_parsing(bench, what, large, all_safe(1000 * sites), 4)
        migrations.with_rewrites(bench, what, large)
        migrations.scales(bench, f"`migrate` of {language} files", small, large)
