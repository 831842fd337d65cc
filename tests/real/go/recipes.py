"""Runs each program of recipes/ before and after its recipe, on the real SDKs. Usage: recipes.py BINARY SHARED"""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml
from monitor import Monitor
from workspace import CACHE, HERE, build, holds, install_linode, migrate, run, under_mocks

WORK = CACHE / "recipes"
WEB, WORKER, CACHE_SET = "Deployment web", "Deployment jobs/worker", "StatefulSet cache"
# For each program, the options that appear. Every other resource must stay exactly as it was.
GAINED = {
    "lost-inline": {WEB: {"$ignoreChanges": ["spec.replicas"]}, WORKER: {"$ignoreChanges": ["spec.replicas"]}},
    "lost-named": {
        WEB: {"$ignoreChanges": ["spec.replicas"], "$aliases": 1},
        WORKER: {"$ignoreChanges": ["spec.replicas"]},
        CACHE_SET: {"$protect": True},
        "Service web": {"$retain": True},
    },
    "lost-charts": {
        "StatefulSet chart-cache": {"$protect": True},
        "Service chart-web": {"$retain": True},
        "Deployment overlay-jobs/worker": {"$ignoreChanges": ["spec.template"]},
    },
    "lost-twin": {},
}


def registered(name, folder, binary):
    monitor = Monitor(folder)
    address = monitor.address
    try:
        if name.endswith("-go"):
            env = {
                "PULUMI_MONITOR": address,
                "PULUMI_ENGINE": address,
                "PULUMI_PROJECT": "shop",
                "PULUMI_STACK": "test",
            }
            run(binary, f"{name}-{folder.parent.name}", cwd=folder, env=env)
        elif name.endswith("-python"):
            run(sys.executable, "-B", HERE / "python_host.py", address, cwd=folder)
        else:
            settings = ["--monitor", address, "--engine", address, "--project", "shop", "--stack", "test"]
            run(
                "node",
                CACHE / "node_modules/@pulumi/pulumi/cmd/run",
                *settings,
                "--pwd",
                folder,
                "index.js",
                cwd=folder,
            )
    finally:
        monitor.server.stop(None)
    return {urn: seen for urn, seen in monitor.resources.items() if seen["custom"]}


def check_lost(name, binary):
    objects = list(yaml.safe_load_all((WORK / "before" / name / "manifests/app.yaml").read_text()))
    answers = {token: {"result": objects} for token in ("decode", "template", "directory")}
    before, after = (
        under_mocks(binary, f"{name}-{when}", WORK / when / name, answers)["resources"] for when in ("before", "after")
    )
    assert len(before) > len(objects) and before.keys() == after.keys() and GAINED[name].keys() <= before.keys(), before
    for resource, seen in before.items():
        gained = GAINED[name].get(resource, {})
        assert not any(seen[option] for option in gained), f"{name}: {resource} had its options before: {seen}"
        assert after[resource] == seen | gained, f"{name}: {resource} was {seen}, and is {after[resource]}"


def check_run(name, binary):
    before, after = (registered(name, WORK / when / name, binary) for when in ("before", "after"))
    assert before and len(before) == len(after), f"{name}: {list(before)} became {list(after)}"
    if name.startswith("transforms"):
        assert before == after, f"{name}:\n{json.dumps(before, indent=1)}\nbecame\n{json.dumps(after, indent=1)}"
        return
    for urn, seen in before.items():
        heirs = [other for other in after.values() if urn in other["aliases"]]
        assert urn not in after and len(heirs) == 1, f"{name}: {urn} would be deleted: {after}"
        assert holds(heirs[0], seen | {"aliases": [urn]}), f"{name}: {urn} was {seen}, and is {heirs[0]}"


def main(binary, shared):
    install_linode(Path(shared) / "corpus/pulumi")
    shutil.rmtree(WORK, ignore_errors=True)
    names = sorted(path.name for path in (HERE / "recipes").iterdir() if path.name != "manifests")
    for name in names:
        before = shutil.copytree(HERE / "recipes" / name / "before", WORK / "before" / name)
        shutil.copytree(HERE / "recipes/manifests", before / "manifests")
        case = json.loads((HERE / "recipes" / name / "case.json").read_text())
        sites = migrate(binary, before, WORK / "after" / name, *case["args"])
        assert bool(sites) != (case["kind"] == "decoy"), f"{name}: {sites}"
        assert all(site["safety"] != "manual" for site in sites), f"{name}: {sites}"
        assert name.startswith("transforms") or all(site["safety"] == "review" for site in sites), f"{name}: {sites}"

    folders = {f"{folder.name}-{folder.parent.name}": folder for folder in sorted(WORK.glob("*/*"))}
    programs = build("recipes-module", {name: folder for name, folder in folders.items() if any(folder.glob("*.go"))})
    flags = ["--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs"]
    run(CACHE / "node_modules/.bin/tsc", *flags, *sorted(WORK.rglob("*.ts")), cwd=CACHE)

    def check(name):
        (check_lost if name.startswith("lost") else check_run)(name, programs)
        print("ok", name)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(check, names))


if __name__ == "__main__":
    main(*sys.argv[1:])
