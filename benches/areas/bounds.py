"""The work of `migrate` on code that is unrelated, on one large program, and on many resources through one place."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import migrations
from harness import Bench, Command

UNRELATED_LINES = 300_000
FEWER_RESOURCES = 1000
TLS = "pulumi/tls-4.4.0/schema.json", "pulumi/tls-4.6.1/schema.json"

GO_START = """package main

import (
	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func usual(args *tls.CertRequestArgs) *tls.CertRequestArgs {
	args.KeyAlgorithm = pulumi.String("RSA")
	return args
}

func run(ctx *pulumi.Context) {
	var wanted *tls.CertRequestArgs
"""
GO_INPUTS = "&tls.CertRequestArgs{Subjects: tls.CertRequestSubjectArray{&tls.CertRequestSubjectArgs{}}}"

# For each language: the file, its start, its end, and one resource in each of the two ways. `@N` is its number.
PROGRAMS = {
    "TypeScript": (
        "index.ts",
        'import * as tls from "@pulumi/tls";\nlet wanted;\n'
        'function usual(inputs: any) { return { privateKeyPem: "key", ...inputs }; }\n',
        "",
        {
            "function": 'new tls.CertRequest("r@N", usual({ subjects: [{ commonName: "@N" }] }));\n',
            "variable": 'wanted = [{ commonName: "@N" }];\nnew tls.CertRequest("r@N", { subjects: wanted });\n',
        },
    ),
    "Python": (
        "__main__.py",
        'import pulumi_tls as tls\ndef usual(**inputs):\n    return {"private_key_pem": "key", **inputs}\n',
        "",
        {
            "function": 'tls.CertRequest("r@N", **usual(subjects=[{"common_name": "@N"}]))\n',
            "variable": 'wanted = [{"common_name": "@N"}]\ntls.CertRequest("r@N", subjects=wanted)\n',
        },
    ),
    "Go": (
        "main.go",
        GO_START,
        "}\n",
        {
            "function": f'\ttls.NewCertRequest(ctx, "r@N", usual({GO_INPUTS}))\n',
            "variable": f'\twanted = {GO_INPUTS}\n\ttls.NewCertRequest(ctx, "r@N", wanted)\n',
        },
    ),
}


def write_program(folder: Path, language: str, way: str, resources: int) -> Path:
    name, start, end, ways = PROGRAMS[language]
    folder.mkdir(parents=True)
    (folder / name).write_text(start + "".join(ways[way].replace("@N", str(n)) for n in range(resources)) + end)
    return folder


def growth(bench: Bench, language: str, way: str) -> None:
    small, large = (
        migrations.upgrade(bench, *TLS, write_program(bench.scratch / f"{language}-{way}-{size}", language, way, size))
        for size in (FEWER_RESOURCES, 10 * FEWER_RESOURCES)
    )
    timings = bench.time_in_turns(small, large, exits=(1,))
    if "Could not read" in timings[1].output:
        raise RuntimeError(f"not all was followed: {timings[1].output[-300:]}")
    bench.scales(f"`migrate` of {language} resources through one {way}", *timings)


def printed(*command: str) -> Path:
    return Path(subprocess.check_output(command, text=True).strip())


def copy_lines(source: Path, pattern: str, target: Path, wanted: int) -> int:
    """Copies files in the order of their paths until they have enough lines, and gives the number of those."""
    lines = 0
    for file in sorted(source.rglob(pattern)):
        relative = file.relative_to(source)
        if lines < wanted and file.is_file() and {"site-packages", "cmd"}.isdisjoint(relative.parts):
            # `migrate` would not enter a folder of that name.
            copy = target / str(relative).replace("node_modules", "modules")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            lines += copy.read_bytes().count(b"\n")
    return lines


def unrelated(bench: Bench, language: str, name: str, source: Path, pattern: str) -> None:
    folder, lines = bench.scratch / f"unrelated-{language}", 0
    write_program(folder / "infra", language, "function", 10)
    # npm has fewer lines than are wanted.
    for copy in range(2):
        lines += copy_lines(source, pattern, folder / f"other{copy}", UNRELATED_LINES - lines)
    what = f"`migrate` beside {lines:,} lines of {name}"
    migrations.beside_parsing(bench, what, migrations.upgrade(bench, *TLS, folder), " safe", 3)
    shutil.rmtree(folder)


def connected(bench: Bench) -> None:
    what = "`migrate` of mitodl/ol-infrastructure from AWS 5.100 to 6.46"
    if "OL_INFRASTRUCTURE" not in os.environ:
        bench.note(what, "not measured: set OL_INFRASTRUCTURE to a clone of it")
        return
    dumps = "terraform/aws-5.100.0.json.gz", "terraform/aws-6.46.0.json.gz"
    folder, empty = Path(os.environ["OL_INFRASTRUCTURE"]) / "src", bench.scratch / "empty"
    empty.mkdir()
    commands: list[Command] = [migrations.upgrade(bench, *dumps, it) for it in (folder, empty)]
    ours, loading, parsing = bench.time_in_turns(*commands, [migrations.parser(bench.repo), folder], exits=(0, 1))
    if "was not followed" in ours.output:
        raise RuntimeError("not all was followed")
    bench.within(
        f"{what}, less loading the schemas", ours.seconds - loading.seconds, "only parsing", parsing.seconds, 5
    )


def measure(bench: Bench) -> None:
    unrelated(bench, "TypeScript", "npm", printed("npm", "root", "--global") / "npm", "*.js")
    unrelated(bench, "Python", "Python's standard library", Path(sysconfig.get_path("stdlib")), "*.py")
    unrelated(bench, "Go", "Go's standard library", printed("go", "env", "GOROOT") / "src", "*.go")
    connected(bench)
    for language in PROGRAMS:
        for way in ("function", "variable"):
            growth(bench, language, way)
