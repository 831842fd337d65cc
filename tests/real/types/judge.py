"""Has the real compilers judge generated code, and runs a program on it under Pulumi's mocks.

Usage: judge.py BIN SHARED [--whole] [--only TEXT] [LANGUAGE...]
The cases and a spread of the corpus are judged; with --whole, all of the corpus. install.sh fetches the compilers.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
DATA = HERE.parent.parent / "data/types"
TOOLS = Path(os.environ.get("SCHEMAVIEW_SDK_CACHE", "~/.cache/schemaview-sdks")).expanduser() / "types"
SPREAD = """
    kubernetes/crds/cert-manager/cert-manager.io_certificates.yaml kubernetes/crds/crossplane-xrds kubernetes/crds/flux
    kubernetes/crds/emissary kubernetes/crds/karpenter kubernetes/crds/knative
    kubernetes/crds/extremes/appprotect.f5.com_appolicies.yaml kubernetes/crds/extremes/fluentbit.fluent.io_outputs.yaml
    kubernetes/openapi/v3/apis__apiextensions.k8s.io__v1.json terraform/helm-3.1.2.json terraform/tls-4.3.0.json
    pulumi/tls-4.6.1/schema.json
""".split()
WHOLE = """
    kubernetes/crds/* kubernetes/pairs/*/* kubernetes/openapi/* terraform/*.json* pulumi/*/schema.json
""".split()
TSC = ["node", "--max-old-space-size=6000", TOOLS / "typescript/node_modules/typescript/bin/tsc", "--strict"]
TSC += ["--skipLibCheck", "--target", "es2022", "--module", "commonjs"]
PYRIGHT = ["node", "--max-old-space-size=8000", TOOLS / "python/node_modules/pyright/index.js", "--level", "error"]
PYRIGHT += ["--pythonpath", TOOLS / "python/venv/bin/python"]
# The first two have the same package name.
PROGRAM_PACKAGES = {"crds": "parcel.yaml", "freight": "depot.yaml", "inn": "calls.json"}
RUST_BYTES_IN_A_CRATE = 2 << 20


def run(*command, cwd=None, stdin=None, env=None):
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, input=stdin, env={**os.environ, **(env or {})}, capture_output=True, text=True
    )
    if done.returncode != 0:
        said = "\n".join(line[:400] for line in (done.stdout + done.stderr).splitlines()[:60])
        raise AssertionError(f"{' '.join(words)[:200]} exited with {done.returncode}:\n{said}")
    return done.stdout


class Workspace:
    """A folder beside a language's SDKs with a package for each source, and the program with its packages."""

    def __init__(self, binary, language, folder, sources):
        self.binary, self.language, self.folder, self.tools = binary, language, folder, TOOLS / language
        self.packages = [self.generate(source, name_of(source)) for source in sources]
        has_plain = language in ("typescript", "python", "go")
        self.plain = [self.generate(source, f"plain_{name_of(source)}", "--plain") for source in sources if has_plain]
        # Two versions of a provider have one package name, so only Kubernetes kinds are compiled together.
        kinds = [package for package, source in zip(self.packages, sources, strict=True) if is_kubernetes(source)]
        plain_kinds = [package for package, source in zip(self.plain, sources, strict=False) if is_kubernetes(source)]
        together = kinds + plain_kinds
        alone = [[package] for package in self.packages + self.plain if package not in together]
        self.batches = [together] * bool(together) + alone
        if language != "rust":
            self.packages.append(self.generate(DATA / "hazards.yaml", "loose", "--loose"))
            self.batches[0].append(self.packages[-1])
        self.program = folder / "program"
        for name, source in PROGRAM_PACKAGES.items():
            run(binary, "types", DATA / source, "--lang", language, "--out", self.program / name)

    def generate(self, source, name, *flags):
        out = self.folder / name
        run(self.binary, "types", source, "--lang", self.language, "--package", name, "--out", out, *flags)
        return out

    def add_to_program(self, name):
        return shutil.copy(PROGRAMS / self.language / name, self.program)


def name_of(source):
    parts = (
        source.parts[-2:] if source.name in ("old", "new") or source.stem in ("input", "schema") else source.parts[-1:]
    )
    return "p_" + re.sub(r"\W+", "_", "_".join(parts).lower())


def is_kubernetes(source):
    return source.suffix == ".yaml" or "kubernetes" in source.parts


def expect_deployment(printed):
    wire = json.loads((PROGRAMS / "wire.json").read_text())
    sent = {"first": {"token": f"kubernetes:{wire['apiVersion']}:Parcel", "inputs": wire}}
    sent |= json.loads((PROGRAMS / "others.json").read_text())
    expected = {"sent": sent, "read": ["address", "Ely", "T1", 4, 5e9, "ab", 3], "depends": True}
    assert json.loads(printed.splitlines()[-1]) == expected, printed


def typescript(space):
    alone = space.folder / "alone.ts"
    alone.write_text(run(space.binary, "types", DATA / "hazards.yaml", "--lang", "typescript"))
    main = space.add_to_program("main.ts")
    plain = space.folder / "plain.ts"
    plain.write_text(run(space.binary, "types", DATA / "calls.json", "--plain"))
    indexes = [package / "index.ts" for package in space.packages + space.plain]
    run(*TSC, main, alone, plain, *indexes, cwd=space.tools)
    loads = "".join(f"require({json.dumps(str(package))});" for package in space.packages)
    run("node", "-e", loads + "require('./alone')", cwd=space.folder)
    expect_deployment(run("node", space.program / "main.js"))


def python(space):
    interpreter = space.tools / "venv/bin/python"
    main = space.add_to_program("main.py")
    roots = [str(space.program / name) for name in PROGRAM_PACKAGES]
    (space.folder / "pyrightconfig.json").write_text(json.dumps({"extraPaths": roots}))
    run(*PYRIGHT, cwd=space.folder)
    run(interpreter, PROGRAMS / "python/import_all.py", *space.packages, *space.plain)
    expect_deployment(run(interpreter, main, env={"PYTHONPATH": os.pathsep.join(roots)}))


def expect_gofmt(*paths):
    # gofmt exits with 1 if it has a difference to show.
    assert not (difference := run("gofmt", "-s", "-d", *paths)), difference[:3000]


def go(space):
    for name in ("go.mod", "go.sum"):
        shutil.copy(space.tools / name, space.folder)
    space.add_to_program("main.go")
    expect_gofmt(*space.packages, *space.plain, space.program)
    for batch in [*space.batches, [space.program / "inn"]]:
        (space.folder / "go.work").unlink(missing_ok=True)
        run(
            "go",
            "work",
            "init",
            ".",
            *(package for package in batch if (package / "go.mod").exists()),
            cwd=space.folder,
        )
        run("go", "vet", *(f"./{package.relative_to(space.folder)}/..." for package in batch), cwd=space.folder)
    expect_deployment(run("go", "run", "./program", cwd=space.folder))


def java(space):
    classes = space.folder / "classes"
    jars = os.pathsep.join(str(jar) for jar in sorted((space.tools / "jars").glob("*.jar")))
    space.add_to_program("Main.java")
    for batch in [*space.batches, [space.program]]:
        shutil.rmtree(classes, ignore_errors=True)
        listing = space.folder / "sources"
        listing.write_text("\n".join(f'"{path}"' for package in batch for path in package.rglob("*.java")))
        javac = ["javac", "-J-Xmx8g", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn"]
        run(*javac, "-encoding", "US-ASCII", "-cp", jars, "-d", classes, f"@{listing}")
    expect_deployment(run("java", "-cp", f"{classes}{os.pathsep}{jars}", "Main"))


def csharp(space):
    root = space.tools / "env/lib/dotnet"
    (roslyn,) = root.glob("sdk/*/Roslyn/bincore")
    (framework,) = root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*")
    environment = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    compiler = [shutil.copy(library, space.folder) for library in roslyn.glob("Microsoft.CodeAnalysis*.dll")]
    references = [f"-r:{library}" for library in [*framework.glob("*.dll"), *compiler]]
    for name, target in (("StandIn", "library"), ("Compile", "exe")):
        built = ["-nologo", f"-t:{target}", f"-out:{space.folder / name}.dll", PROGRAMS / f"csharp/{name}.cs"]
        run(root / "dotnet", roslyn / "csc.dll", *references, *built, env=environment)
    shutil.copy(roslyn / "csc.runtimeconfig.json", space.folder / "Compile.runtimeconfig.json")
    space.add_to_program("Program.cs")
    folders = [*space.packages, space.program]
    run(root / "dotnet", "Compile.dll", framework, "StandIn.dll", *folders, cwd=space.folder, env=environment)


def cargo(folder, command, stdin=None):
    """Runs on a crate in the folder that has the dependencies which are built already."""
    for name in ("Cargo.toml", "Cargo.lock"):
        shutil.copy(TOOLS / "rust" / name, folder)
    target = {"CARGO_TARGET_DIR": str(TOOLS / "rust/target")}
    flags = ["--quiet", "--offline", "--message-format=short"]
    return run("cargo", command, *flags, cwd=folder, env=target, stdin=stdin)


def as_module(path, name):
    return f"#[path = {json.dumps(str(path))}]\npub mod {name};\n"


def rust(space):
    (space.folder / "src").mkdir()
    alone = space.folder / "alone.rs"
    alone.write_text(run(space.binary, "types", DATA / "hazards.yaml", "--lang", "rust"))
    # rustc needs about 1 GB for each MB of source, so the corpus is spread over crates.
    crates, size = [as_module(alone, "alone")], 0
    for package in space.packages:
        own = sum(path.stat().st_size for path in package.rglob("*.rs"))
        size += own
        if size > RUST_BYTES_IN_A_CRATE:
            crates.append("")
            size = own
        crates[-1] += as_module(package / "src/lib.rs", package.name)
    for modules in crates:
        (space.folder / "src/lib.rs").write_text("#![deny(warnings)]\n" + modules)
        cargo(space.folder, "check")


JUDGES = {judge.__name__: judge for judge in (typescript, python, go, java, csharp, rust)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--whole", action="store_true")
    parser.add_argument("--only", default="", help="a regular expression for the paths of the sources to judge")
    options = parser.parse_intermixed_args()
    shared = options.shared.resolve()
    sources = [DATA / "hazards.yaml", DATA / "unions.json", *sorted(shared.glob("cases/*/input.*"))]
    for pattern in WHOLE if options.whole else SPREAD:
        found = sorted((shared / "corpus").glob(pattern))
        assert found, f"the corpus has no {pattern}"
        sources += found
    sources = [source for source in sources if re.search(options.only, str(source))]
    assert sources, "nothing to judge"
    failed = False
    for language in options.languages or JUDGES:
        start = time.monotonic()
        with tempfile.TemporaryDirectory(dir=TOOLS / language) as folder:
            try:
                JUDGES[language](Workspace(options.binary.resolve(), language, Path(folder), sources))
                print(f"{language}: {len(sources)} packages compile ({time.monotonic() - start:.0f} s)", flush=True)
            except AssertionError as error:
                print(f"{language}: FAILED: {str(error).replace(folder, '.')}", flush=True)
                failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
