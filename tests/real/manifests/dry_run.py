"""Migrated manifests pass a strict dry run on a real API server that has the new CRDs.

Usage: dry_run.py BIN SHARED
"""

import contextlib
import copy
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from apiserver import running

BIN, CORPUS = sys.argv[1], Path(sys.argv[2]) / "corpus/kubernetes"
EXAMPLES = {
    "upjet-gcp": "upjet-gcp/[prs]*v1beta1*",
    "flux-helm": "flux-helm-old/*",
    "strimzi": "strimzi-old/*",
    "karpenter": "karpenter-old/*",
    "gateway-api": "gateway-api/*",
}


class Loader(yaml.SafeLoader):
    """To Kubernetes, a date and a bare `=` are strings."""


for tag in ("timestamp", "value"):
    Loader.add_constructor(f"tag:yaml.org,2002:{tag}", Loader.construct_yaml_str)


def documents(text):
    return [document for document in yaml.load_all(text, Loader) if document]


def crds(pair, side):
    found = (crd for path in sorted((CORPUS / "pairs" / pair / side).iterdir()) for crd in documents(path.read_text()))
    return {(crd["spec"]["group"], crd["spec"]["names"]["kind"]): crd for crd in found}


def kind_of(manifest):
    return manifest["apiVersion"].partition("/")[0], manifest["kind"]


def stored(crd):
    return next(version for version in crd["spec"]["versions"] if version["storage"])


def recommended(crd):
    """The highest served version that is not deprecated."""

    def rank(version):
        major, stage, minor = re.fullmatch(r"v(\d+)(alpha|beta)?(\d*)", version["name"]).groups()
        return not version.get("deprecated"), ["alpha", "beta", None].index(stage), int(major), int(minor or 0)

    return max((version for version in crd["spec"]["versions"] if version["served"]), key=rank)


def fullest(schema, later):
    """A value with every field that both versions have, and one item in each list."""
    if "enum" in schema:
        return schema["enum"][0]
    while "items" in later:
        later = later["items"]
    if "items" in schema:
        return [fullest(schema["items"], later)]
    if schema.get("type") == "object":
        fields, kept = schema.get("properties", {}), later.get("properties", {})
        return {name: fullest(field, kept[name]) for name, field in fields.items() if name in kept}
    return {"string": "text", "boolean": True}.get(schema.get("type"), 1)


def generated(old, new):
    for (group, kind), crd in old.items():
        versions = stored(crd), recommended(new[group, kind])
        specs = [each["schema"]["openAPIV3Schema"]["properties"]["spec"] for each in versions]
        head = {"apiVersion": f"{group}/{stored(crd)['name']}", "kind": kind, "metadata": {"name": "full"}}
        manifest = head | {"spec": fullest(*specs)}
        yield f"{kind}-block.yaml", yaml.safe_dump(manifest)
        yield f"{kind}-flow.yaml", yaml.safe_dump(manifest, default_flow_style=True)
        yield f"{kind}.json", json.dumps(manifest, indent=2)


def migrated(pair, files):
    with tempfile.TemporaryDirectory() as scratch:
        folder, sources = Path(scratch) / "manifests", CORPUS / "pairs" / pair
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_text(text)
        command = [BIN, "migrate", "--from", sources / "old", "--to", sources / "new", "--write", folder]
        command.append("--include-review")
        done = subprocess.run(command, capture_output=True, text=True, env={"HOME": scratch})
        assert done.returncode in (0, 1), done.stderr
        return {name: (folder / name).read_text() for name in files}


def leaves(value, path=()):
    """Every scalar with the keys that lead to it, whatever lists are on the way."""
    if isinstance(value, dict):
        return [leaf for key, inner in value.items() for leaf in leaves(inner, (*path, key))]
    return [leaf for item in value for leaf in leaves(item, path)] if isinstance(value, list) else [(path, value)]


def verdict(server, crd, manifest):
    manifest = copy.deepcopy(manifest)
    manifest["apiVersion"] = f"{crd['spec']['group']}/{recommended(crd)['name']}"
    # Examples hold placeholders in their names, and name namespaces that this server lacks.
    manifest["metadata"] = {"name": re.sub(r"[^a-z0-9]+", "-", manifest["metadata"]["name"].lower()).strip("-")}
    return server.judge_resource(crd, manifest)


def judge(server, pair):
    """Yield (whether it moved, what is wrong) for each manifest that is not in its recommended version."""
    old, new = crds(pair, "old"), crds(pair, "new")
    files = {path.name: path.read_text() for path in sorted((CORPUS / "manifests").glob(EXAMPLES[pair]))}
    if pair == "upjet-gcp":
        files |= dict(generated(old, new))
    if pair == "gateway-api":
        files = {name: text.replace(".k8s.io/v1\n", ".k8s.io/v1beta1\n") for name, text in files.items()}
    results = migrated(pair, files)
    with contextlib.ExitStack() as stack:
        for crd in new.values():
            stack.enter_context(server.installed(crd))
        for name, text in files.items():
            for before, after in zip(documents(text), documents(results[name]), strict=True):
                crd = new.get(kind_of(before))
                if crd is None or before["apiVersion"].endswith("/" + recommended(crd)["name"]):
                    assert before == after, name
                    continue
                moved, said = before != after, verdict(server, crd, after)
                if moved and leaves(before["spec"]) != leaves(after["spec"]):
                    yield moved, f"{name}: a value was lost or changed"
                elif moved != said.accepted:
                    yield moved, f"{name}: {said.message or 'was left, though only its version had to change'}"
                elif not moved and pair == "upjet-gcp":
                    yield moved, f"{name}: was left"
                else:
                    yield moved, None


with running() as server:
    outcomes = [outcome for pair in EXAMPLES for outcome in judge(server, pair)]
faults = [fault for _, fault in outcomes if fault]
moved = sum(moved for moved, _ in outcomes)
print(*faults, sep="\n")
print(f"{len(outcomes) - len(faults)}/{len(outcomes)} agree with the API server: {moved} migrated, the rest left")
sys.exit(1 if faults or moved in (0, len(outcomes)) else 0)
