"""Migrates copies of the test programs, and compiles the Go ones into one binary against the real SDKs."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("SCHEMAVIEW_SDK_CACHE", Path.home() / ".cache/schemaview-sdks")) / "go"


def run(*command, cwd=None, env=None):
    done = subprocess.run(command, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install_linode(schemas):
    """Version 5 of this SDK is made from its schema by Pulumi's own generator."""
    home = CACHE / "linode"
    if not (home / "go.mod").exists():
        module = "github.com/pulumi/pulumi-linode/sdk/v5"
        schema = schemas / "linode-5.1.1/schema.json"
        run("go", "run", ".", schema, f"{module}/go/linode", home / "go", cwd=HERE / "sdkgen")
        (home / "go.mod").write_text(f"module {module}\n\ngo 1.24\n")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def migrate(binary, source, copy, *options):
    """Applies every offered rewrite to a copy, makes sure that a second run changes nothing, and gives the sites."""
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(source, copy)

    def call(*more):
        command = [binary, "migrate", copy, *options, "--format", "json", *more]
        done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "XDG_STATE_HOME": str(CACHE)})
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["sites"]

    sites = call()
    call("--write", "--include-review")
    once = contents(copy)
    left = call("--write", "--include-review")
    assert contents(copy) == once, f"a second run changed {copy}"
    assert all(site["safety"] == "manual" for site in left), f"a second run found more in {copy}: {left}"
    assert not run("gofmt", "-d", copy), f"{copy} is not as gofmt wants it"
    return sites


def build(name, programs):
    """Vets the programs, given by name, and links them. The binary runs the one that its argument names."""
    module = CACHE / name
    shutil.rmtree(module, ignore_errors=True)
    shutil.copytree(HERE / "module", module)
    imports = cases = ""
    for number, (program, folder) in enumerate(programs.items()):
        shutil.copytree(folder, module / program, ignore=shutil.ignore_patterns("go.mod"))
        for path in (module / program).rglob("*.go"):
            text = path.read_text().replace('"example.com/shop/', f'"judged/{program}/')
            if "func main()" in text:
                text = re.sub(r"\b\w+\.Run\(", "judge.Run(", text.replace("func main()", "func Main()"))
                text = text.replace("package main\n", 'package main; import "judged/judge"\n')
            path.write_text(text.replace("package main", "package program"))
        imports += f'import p{number} "judged/{program}"\n'
        cases += f'"{program}": p{number}.Main,\n'
    (module / "all").mkdir()
    main = f'package main\nimport "os"\n{imports}func main() {{ map[string]func(){{\n{cases}}}[os.Args[1]]() }}\n'
    (module / "all/main.go").write_text(main)
    run("go", "vet", "./...", cwd=module)
    run("go", "build", "-ldflags=-s -w", "-o", "programs", "./all", cwd=module)
    return module / "programs"


def under_mocks(binary, program, folder, answers):
    return json.loads(run(binary, program, cwd=folder, env={"ANSWERS": json.dumps(answers)}))


def holds(actual, expected):
    """Whether `actual` has all that `expected` has. `None` stands for a key that must be missing."""
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(holds(actual.get(key), value) for key, value in expected.items())
    if isinstance(expected, list):
        return isinstance(actual, list) and len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected and isinstance(actual, str) == isinstance(expected, str)
