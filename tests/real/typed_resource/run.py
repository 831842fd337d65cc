#!/usr/bin/env python3
"""Migrate programs to generated classes, then judge them with the real compilers and under Pulumi's mocks."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CRD = HERE.parents[2] / "samples/crds/database.yaml"
SDKS = Path(os.environ.get("SCHEMAVIEW_SDK_CACHE") or Path.home() / ".cache/schemaview-sdks") / "types"


def run(folder, *command, code=0):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == code, f"{command} ended with {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def judge_typescript(folder):
    modules = folder / "node_modules"
    if not modules.exists():
        modules.symlink_to(SDKS / "typescript/node_modules")
    options = ["--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs", "--outDir", "out"]
    run(folder, modules / ".bin/tsc", *options, "index.ts")
    seen = json.loads(run(folder, "node", HERE / "mocks.js"))
    shutil.rmtree(folder / "out")
    return seen


def judge_python(folder):
    python = SDKS / "python/venv/bin/python"
    settings = {"include": ["program.py"], "extraPaths": ["sdks/crds"], "reportUnnecessaryTypeIgnoreComment": "error"}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    run(folder, SDKS / "python/node_modules/.bin/pyright", "--pythonpath", python)
    return json.loads(run(folder, python, HERE / "mocks.py"))


def migrate(program, folder, judge):
    before = judge(folder)
    command = [program, "migrate", "--to", CRD, ".", "--format", "json"]
    sites = json.loads(run(folder, *command, code=1))["sites"]
    assert {(site["recipe"], site["safety"]) for site in sites} == {("typed-custom-resource", "review")}, sites
    run(folder, *command, "--write", "--include-review")
    (generate,) = {found for site in sites for found in re.findall(r"`schemaview (types [^`]+)`", site["message"])}
    run(folder, program, *shlex.split(generate))
    after = judge(folder)

    assert len(before["resources"]) >= 5 and after["resources"] == before["resources"], (before, after)
    # Only the generated class has a status.
    gained = {"phase": "Ready"} if judge is judge_typescript else {}
    assert "phase" not in before["outputs"] and after["outputs"] == before["outputs"] | gained, (before, after)
    assert after["outputs"]["claim"] == "backups" and after["outputs"]["users"] == ["api", "batch"], after
    assert json.loads(run(folder, *command))["sites"] == []
    return len(sites)


def main():
    program = Path(sys.argv[1]).resolve()
    for language, judge in {"typescript": judge_typescript, "python": judge_python}.items():
        with tempfile.TemporaryDirectory() as scratch:
            count = migrate(program, shutil.copytree(HERE / language / "before", Path(scratch) / language), judge)
        print(f"{language}: {count} sites; it compiles, and registers the same resources as before")


if __name__ == "__main__":
    main()
