#!/usr/bin/env python3
"""Carry programs across a CRD's own change: generate, run, migrate, generate again, compile and run.

Usage: own_crds.py BIN OLD_CRD NEW_CRD
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "typed_resource"))

from run import judge_python, judge_typescript, run  # noqa: E402

RULES = [{"action": {"type": "Delete"}, "condition": {"age": age}} for age in (30, 90)]
EXPECTED = {
    "logs": {"location": "EU", "versioning": {"enabled": True}, "lifecycleRule": RULES},
    "site": {"location": "EU", "website": {"mainPageSuffix": "index.html"}},
}


def carry(binary, old, new, language, judge, folder):
    shutil.copytree(HERE / "programs" / language, folder)
    run(folder, binary, "types", old, "--lang", language, "--out", "sdks/crds")
    before = judge(folder)

    migrate = (binary, "migrate", "--from", old, "--to", new, ".")
    sites = json.loads(run(folder, *migrate, "--format", "json", code=1))["sites"]
    assert {site["safety"] for site in sites} == {"review"}, sites
    assert not any(site["file"].startswith("sdks/") for site in sites), sites
    run(folder, *migrate, "--write", "--include-review")
    run(folder, binary, "types", new, "--lang", language, "--out", "sdks/crds")
    after = judge(folder)

    assert after["outputs"] == before["outputs"] == {"versioned": True, "versioning": [{"enabled": True}]}, after
    for name, wanted in EXPECTED.items():
        resource = after["resources"][name]
        assert resource["type"] == "kubernetes:storage.gcp.upbound.io/v1beta2:Bucket", resource
        assert resource["inputs"]["spec"]["forProvider"] == wanted, resource
    text = next(path for path in folder.iterdir() if path.suffix in (".ts", ".py")).read_text()
    assert text.count("kubernetes:storage.gcp.upbound.io/v1beta1:Bucket") == len(EXPECTED), text
    assert "spec.forProvider.versioning.enabled" in text, text
    assert json.loads(run(folder, *migrate, "--format", "json"))["sites"] == []
    print(f"ok {language}: {len(sites)} sites")


def main():
    binary, old, new = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        for language, judge in (("typescript", judge_typescript), ("python", judge_python)):
            carry(binary, old, new, language, judge, Path(scratch) / language)


if __name__ == "__main__":
    main()
