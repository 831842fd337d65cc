#!/usr/bin/env python3
"""Mutate real CRDs and manifests, and compare the program's verdicts with a real API server's.

Half of the mutations are of CRDs and half of manifests. The run fails on any false rejection, on any exit
code but 0 and 1, and when fewer than 99% of the verdicts agree. The same seed gives the same mutations.
"""

import argparse
import contextlib
import copy
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import yaml

sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver
from invented import crd_with, invent_schema, manifest_with
from mutations import mutate_crd, mutate_manifest
from updates import invented_updates, judge_updates, published_updates
from values import ODD, pick, value_for


class Loader(yaml.CSafeLoader):
    """Keeps as text the scalars that have no JSON form."""


for tag in ("timestamp", "value"):
    Loader.add_constructor(f"tag:yaml.org,2002:{tag}", Loader.construct_scalar)


def objects_in(folders, largest):
    for file in sorted(file for folder in folders for file in folder.rglob("*.yaml")):
        if file.stat().st_size > largest or "{{-" in (text := file.read_text()):
            continue
        # A few published files are YAML only to Go's parser.
        with contextlib.suppress(yaml.YAMLError):
            for document in yaml.load_all(text, Loader):
                if isinstance(document, dict) and "kind" in document:
                    # No server gets a manifest's variables, and the program does not take them for values.
                    is_crd = document["kind"] == "CustomResourceDefinition"
                    yield json.loads(
                        json.dumps(document) if is_crd else re.sub(r"\$\{\w+\}", "a", json.dumps(document))
                    )


def schema_for(crd, manifest):
    spec = crd["spec"]
    for version in spec["versions"] if manifest["kind"] == spec["names"]["kind"] else []:
        if version["served"] and manifest.get("apiVersion") == f"{spec['group']}/{version['name']}":
            return version["schema"]["openAPIV3Schema"]
    return None


class Comparison:
    def __init__(self, program, folder, version):
        self.program, self.folder, self.version = program, folder, version
        self.counts = Counter()

    def save(self, name, document):
        file = self.folder / f"{name}.json"
        file.write_text(json.dumps(document, indent=1))
        return file

    def compare(self, name, mutation, document, verdict, command):
        file = self.save(name, document)
        command = [self.program, *command, "--kubernetes", self.version, file]
        run = subprocess.run(command, capture_output=True, text=True, timeout=120)
        self.counts["accepted" if verdict.accepted else "rejected"] += 1
        if run.returncode == (0 if verdict.accepted else 1):
            self.counts["agree"] += 1
            file.unlink()
            return
        outcome = {0: "false acceptance", 1: "false rejection"}.get(run.returncode, "no verdict")
        self.counts[outcome] += 1
        ours = [line for line in (run.stdout + run.stderr).splitlines() if line.startswith(("error", "thread"))]
        print(f"{outcome}: {file}\n  {mutation}\n  {verdict.message[:500] or ours[:2]}", flush=True)


def published(options, server):
    """Return the CRDs that the server accepts, and each manifest of one of them with its CRD."""
    objects = list(objects_in(options.folders, options.largest))
    candidates = [each for each in objects if each.get("apiVersion") == "apiextensions.k8s.io/v1" and "spec" in each]
    # Starting from a CRD that is refused anyway would test nothing.
    crds = [crd for crd in candidates if server.judge_crd(crd).accepted]
    by_name = {crd["metadata"]["name"]: crd for crd in crds}
    pairs = [
        (crd, each) for each in objects for crd in by_name.values() if schema_for(crd, each) and "metadata" in each
    ]
    return crds, pairs


def run(options, server, comparison):
    random = Random(options.seed)
    crds, pairs = published(options, server)
    by_name = {crd["metadata"]["name"]: crd for crd in crds}
    chosen = [random.choice(pairs) for _ in range(options.count // 2)]

    with contextlib.ExitStack() as stack:
        schemas = {}
        for name in sorted({crd["metadata"]["name"] for crd, _ in chosen}):
            # With a conversion webhook, the server would call it to store another version.
            crd = copy.deepcopy(by_name[name])
            crd["spec"].pop("conversion", None)
            stack.enter_context(server.installed(crd))
            schemas[name] = comparison.save(name, crd)

        for number in range(options.count - len(chosen)):
            crd = copy.deepcopy(random.choice(crds))
            mutation = mutate_crd(random, crd)
            comparison.compare(f"crd-{number}", mutation, crd, server.judge_crd(crd), ["check"])

        for number, (crd, original) in enumerate(chosen):
            manifest = copy.deepcopy(original)
            manifest["metadata"].pop("namespace", None)
            mutation = mutate_manifest(random, manifest, schema_for(crd, manifest))
            command = ["validate", "--schema", schemas[crd["metadata"]["name"]]]
            verdict = server.judge_resource(crd, manifest)
            comparison.compare(f"manifest-{number}", f"{command[2]} {mutation}", manifest, verdict, command)
    print(f"from {len(crds)} CRDs and {len(pairs)} manifests, against {server.version()}")


def run_invented(options, server, comparison):
    """Judge values of made-up schemas, each in an object of its own so that its default stays out of the others."""
    random = Random(options.seed)

    def accepts(schema):
        return server.judge_crd(crd_with("invented", {"a": schema})).accepted

    schemas = {f"f{number}": invent_schema(random, accepts) for number in range(options.invented // 5 + 1)}
    crd = crd_with("invented", {name: {"type": "object", "properties": {"a": each}} for name, each in schemas.items()})
    with server.installed(crd):
        for number in range(options.invented):
            name, schema = random.choice(list(schemas.items()))
            value = value_for(random, schema) if random.random() < 0.8 else pick(random, ODD)
            manifest = manifest_with(crd, {name: {"a": value}})
            alone = crd_with("invented", {name: {"type": "object", "properties": {"a": schema}}})
            command = ["validate", "--schema", comparison.save("invented", alone)]
            verdict = server.judge_resource(crd, manifest)
            comparison.compare(f"invented-{number}", f"{schema} with {value!r:.200}", manifest, verdict, command)


def run_updates(options, server, comparison):
    """Half are of published manifests, and half of made-up schemas with transition rules."""
    random = Random(options.seed)
    pairs = [(crd, each, schema_for(crd, each)) for crd, each in published(options, server)[1]]
    half = options.updates // 2
    updates = [*published_updates(random, pairs, half), *invented_updates(random, server, options.updates - half)]
    for number, (update, verdict) in enumerate(judge_updates(server, updates)):
        crd, old = comparison.save("crd", update.own_crd), comparison.save("old", update.old)
        command = ["validate", "--schema", crd, "--old", old]
        comparison.compare(f"update-{number}", update.story, update.new, verdict, command)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", metavar="BIN")
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+", help="holds CRDs and manifests")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--invented", metavar="COUNT", type=int, default=0, help="also judge values of made-up schemas")
    parser.add_argument("--updates", metavar="COUNT", type=int, default=0, help="also judge updates")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--largest", metavar="BYTES", type=int, default=300_000, help="leave out larger files")
    parser.add_argument("--keep", metavar="DIR", type=Path, help="keep the cases that disagree here")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, apiserver.running() as server:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        comparison = Comparison(options.program, folder, server.version())
        if options.count:
            run(options, server, comparison)
        if options.invented:
            run_invented(options, server, comparison)
        if options.updates:
            run_updates(options, server, comparison)
    counts, total = comparison.counts, options.count + options.invented + options.updates
    print(f"the server accepted {counts['accepted']} mutations and rejected {counts['rejected']}")
    print(f"{counts['agree']}/{total} agree, {counts['false rejection']} false rejections")
    return counts["false rejection"] + counts["no verdict"] > 0 or counts["agree"] < 0.99 * total


if __name__ == "__main__":
    sys.exit(main())
