"""Builds the SDKs and the runners of Java and C#, once for each state of their sources, and runs programs on them."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("SCHEMAVIEW_SDK_CACHE", Path.home() / ".cache/schemaview-sdks"))


def run(*command, cwd=None):
    quiet = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    done = subprocess.run(command, cwd=cwd, env={**os.environ, **quiet}, capture_output=True, text=True, timeout=1200)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command[:3]))} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")


def built(name, sources, build):
    """The folder that `build` fills. It is filled again when one of `sources` changes."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:16]
    folder = CACHE / "compiled" / f"{name}-{digest}"
    if not (folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder)
        (folder / "done").touch()
    return folder


class Toolchain:
    def __init__(self):
        self.home = HERE.parent / self.name
        self.sources = [Path(__file__), *self.home.glob(f"runner/*{self.suffix}")]
        self.runner = built(f"{self.name}-runner", self.sources, self.build_runner)

    def sdk(self, schema):
        source = HERE / "sdkgen"
        generator = built("sdkgen", source.iterdir(), lambda out: run("go", "build", "-o", out, ".", cwd=source))

        def build(out):
            run(generator / "sdkgen", self.name, schema, out / "source")
            self.build_sdk(out, json.loads(schema.read_text()))

        return built(f"{self.name}-sdk", [schema, *self.sources, *source.iterdir()], build)

    def observe(self, schema, answers, folders, scratch):
        """Compiles and runs each program. Gives for each what it did, or its `error`."""
        given, seen = scratch / "answers.json", scratch / "seen.json"
        given.write_text(json.dumps(answers))
        run(*self.command(self.sdk(schema)), given, seen, *folders)
        return json.loads(seen.read_text())


class Java(Toolchain):
    name, suffix = "java", ".java"
    jars = CACHE / "types/java/jars/*"

    def compile(self, sources, out):
        run("javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-cp", self.jars, "-d", out, *sources)

    def build_runner(self, out):
        self.compile(self.home.glob("runner/*.java"), out)

    def build_sdk(self, out, schema):
        self.compile(out.rglob("*.java"), out)
        (out / "com/pulumi" / schema["name"] / "version.txt").write_text(schema.get("version", "1.0.0"))

    def command(self, sdk):
        path = os.pathsep.join(map(str, [self.runner, sdk, self.jars]))
        return ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", path, "com.pulumi.Runner"]


class CSharp(Toolchain):
    name, suffix = "csharp", ".cs"

    def __init__(self):
        self.root = CACHE / "types/csharp/env/lib/dotnet"
        (self.roslyn,) = self.root.glob("sdk/*/Roslyn/bincore")
        (self.framework,) = self.root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*")
        super().__init__()

    def compile(self, references, *arguments):
        references = [f"-r:{library}" for library in [*self.framework.glob("*.dll"), *references]]
        run(self.root / "dotnet", self.roslyn / "csc.dll", "-nologo", "-nullable:enable", *references, *arguments)

    def build_runner(self, out):
        compiler = [shutil.copy(library, out) for library in self.roslyn.glob("Microsoft.CodeAnalysis*.dll")]
        self.compile(compiler, f"-out:{out}/Pulumi.dll", *self.home.glob("runner/*.cs"))
        shutil.copy(self.roslyn / "csc.runtimeconfig.json", out / "Pulumi.runtimeconfig.json")

    def build_sdk(self, out, schema):
        (project,) = out.glob("source/*.csproj")
        (out / "version.txt").write_text(schema.get("version", "1.0.0"))
        version = f"-resource:{out}/version.txt,{project.stem}.version.txt"
        self.compile([self.runner / "Pulumi.dll"], "-t:library", f"-out:{out}/Sdk.dll", version, *out.rglob("*.cs"))

    def command(self, sdk):
        return [self.root / "dotnet", self.runner / "Pulumi.dll", self.framework, sdk / "Sdk.dll"]


TOOLCHAINS = {toolchain.name: toolchain for toolchain in (Java, CSharp)}
