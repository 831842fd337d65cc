"""Exports of the published corpus, judged by a JSON Schema validator, the API server and OpenTofu."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema
import yaml

BIN, SHARED = os.environ["BIN"], Path(os.environ["SHARED"])
KUBERNETES = SHARED / "corpus/kubernetes"
sys.path += [str(Path(__file__).resolve().parents[1]), str(SHARED / "migrations/hcl")]

import apiserver  # noqa: E402
import score as hcl_scorer  # noqa: E402


class Loader(yaml.CSafeLoader):
    """Dates and a bare `=` are text to Kubernetes."""


for tag in ("timestamp", "value"):
    Loader.add_constructor(f"tag:yaml.org,2002:{tag}", Loader.construct_scalar)


def documents(text):
    return [document for document in yaml.load_all(text, Loader) if document]


def snapshot(*arguments, text=None):
    return subprocess.run([BIN, "snapshot", *arguments], input=text, capture_output=True, text=True, check=True).stdout


def is_valid(crds, text):
    return not subprocess.run(
        [BIN, "validate", "--schema", crds, "-"], input=text, capture_output=True, text=True
    ).returncode


def crd_sources():
    """Each project's folder. The quirks define one kind twice, so they count file by file."""
    folders = [folder for folder in KUBERNETES.glob("crds/*") if folder.name != "yaml-quirks"]
    return sorted([*folders, *KUBERNETES.glob("crds/yaml-quirks/*")])


class Exports(unittest.TestCase):
    def test_snapshots_reload_whole(self):
        sources = [
            *crd_sources(),
            *KUBERNETES.glob("openapi/*"),
            *SHARED.glob("corpus/pulumi/*/schema.json"),
        ]
        for source in [*sources, *SHARED.glob("corpus/terraform/*.json")]:
            with self.subTest(source=source):
                first = snapshot(source)
                self.assertTrue(snapshot("-", text=first) == first)
                self.assertTrue(snapshot("-", "--format", "tsv", text=first) == snapshot(source, "--format", "tsv"))

    def test_json_schema_takes_valid_manifests_and_refuses_a_misspelt_field(self):
        accepted = refused = 0
        families = [(folder, KUBERNETES / "crds" / folder.name) for folder in KUBERNETES.glob("manifests/*")]
        for folder, crds in sorted(family for family in families if family[1].is_dir()):
            schema = json.loads(snapshot(crds, "--format", "json-schema"))
            jsonschema.Draft7Validator.check_schema(schema)
            validator = jsonschema.Draft7Validator(schema)
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                for manifest in documents(path.read_text()):
                    if not is_valid(crds, json.dumps(manifest)):
                        continue
                    with self.subTest(path=path):
                        self.assertEqual([error.message[:300] for error in validator.iter_errors(manifest)], [])
                        accepted += 1
                        manifest["spec"] = {**(manifest.get("spec") or {}), "replicaz": 1}
                        is_open = is_valid(crds, json.dumps(manifest))
                        self.assertEqual(validator.is_valid(manifest), is_open)
                        refused += not is_open
        print(f"{accepted} valid manifests accepted; {refused} refused once misspelt, the rest take any field")
        self.assertGreater(refused, 60)

    def test_starter_manifests_are_valid_or_marked(self):
        valid = marked = 0
        for crds in crd_sources():
            examples = snapshot(crds, "--format", "example").split("\n---\n")
            clean = [example for example in examples if "or it is refused" not in example]
            self.assertTrue(not clean or is_valid(crds, "\n---\n".join(clean)), crds)
            self.assertEqual(len(documents("\n---\n".join(examples))), len(examples))
            valid, marked = valid + len(clean), marked + len(examples) - len(clean)
        print(f"{valid} starter manifests valid as written, {marked} with a marked refusal")
        self.assertGreater(valid, 3 * marked)

    def test_the_server_takes_starter_manifests(self):
        with apiserver.running() as server:
            for path in sorted(KUBERNETES.glob("crds/cert-manager/*")):
                crd, example = documents(path.read_text())[0], snapshot(path, "--format", "example")
                with self.subTest(path=path), server.installed(crd):
                    verdict = server.judge_resource(crd, documents(example)[0])
                    self.assertEqual(verdict.accepted, "or it is refused" not in example, verdict)

    def test_opentofu_takes_starter_blocks(self):
        for version in ("2.17.0", "3.1.2"):
            blocks = snapshot(SHARED / f"corpus/terraform/helm-{version}.json", "--format", "example")
            self.assertEqual(len(re.findall(r"^(provider|resource|data) ", blocks, re.M)), 3)
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "main.tf").write_text(blocks)
                plugins = hcl_scorer.plugin_dir(f"terraform-provider-helm={version}")
                for command in (["init", f"-plugin-dir={plugins}"], ["validate"], ["fmt", "-check", "-diff"]):
                    done = hcl_scorer.tofu(folder, *command)
                    self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main(verbosity=2, warnings="ignore")
