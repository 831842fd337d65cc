"""Migrates each program of programs/, and judges it on the new SDK. Usage: upgrades.py BINARY SHARED [NAME...]

expected.yaml says for each what the mocks answer, and what it must register, ask and export. With `manual` lines it
must be left for a person exactly there.
"""

import json
import shutil
import sys
from pathlib import Path

import yaml
from sweep import Sweep
from workspace import CACHE, HERE, build, contents, holds, install_linode, migrate, under_mocks

PAIRS = {"tls": ("4.4.0", "4.6.1"), "linode": ("3.12.0", "5.1.1"), "digitalocean": ("2.9.0", "4.4.0")}


def sweep(binary, schemas, provider):
    """Migrates a program with every property, and takes out the few lines that are left for a person."""
    old, new = (schemas / f"{provider}-{version}/schema.json" for version in PAIRS[provider])
    source, copy = CACHE / "upgrades" / f"{provider}-source", CACHE / "upgrades" / f"sweep-{provider}"
    shutil.rmtree(source, ignore_errors=True)
    Sweep(old).write(source, f"github.com/pulumi/pulumi-{provider}/sdk/v{PAIRS[provider][0][0]}/go/{provider}")
    sites = migrate(binary, source, copy, "--from", old, "--to", new)
    manual = {(site["file"], site["line"]) for site in sites if site["safety"] == "manual"}
    for name, line in sorted(manual, reverse=True):
        lines = (source / name).read_text().splitlines(keepends=True)
        is_whole = lines[line - 1].startswith("func")
        (source / name).write_text("package main\n" if is_whole else "".join(lines[: line - 1] + lines[line:]))
    sites = migrate(binary, source, copy, "--from", old, "--to", new)
    print(f"{provider}: {len(sites)} sites rewritten, {len(manual)} lines left for a person")
    assert len(sites) > len(manual) and all(site["safety"] != "manual" for site in sites)
    return copy


def main(binary, shared, *only):
    schemas = Path(shared) / "corpus/pulumi"
    install_linode(schemas)
    cases = yaml.safe_load((HERE / "expected.yaml").read_text())
    assert sorted(cases) == sorted(path.name for path in (HERE / "programs").iterdir())
    programs = {}
    for name in only or cases:
        source, copy = HERE / "programs" / name / "before", CACHE / "upgrades" / name
        case = json.loads(source.with_name("case.json").read_text())
        pair = [f"--{side}={Path(shared) / case[side]}" for side in ("from", "to") if side in case]
        sites = migrate(binary, source, copy, *pair)
        manual = sorted({site["line"] for site in sites if site["safety"] == "manual"})
        assert manual == cases[name].get("manual", []), f"{name}: {sites}"
        if case["kind"] == "decoy":
            assert not sites and list(contents(copy).values()) == list(contents(source).values()), f"{name}: {sites}"
        else:
            assert sites, f"{name} has no site"
        if not manual:
            programs[name] = copy

    for provider in [] if only else PAIRS:
        programs[f"sweep-{provider}"] = sweep(binary, schemas, provider)
    built = build("upgrades-module", programs)
    for name, folder in programs.items():
        if name.startswith("sweep"):
            continue
        seen = under_mocks(built, name, folder, cases[name].get("answers", {}))
        assert holds(seen, cases[name]["seen"]), f"{name} gave\n{seen}\nand not\n{cases[name]['seen']}"
        print("ok", name)


if __name__ == "__main__":
    main(*sys.argv[1:])
