"""The Rust types read the corpus's valid manifests and write them back with nothing lost.

Usage: round_trip.py BIN SHARED [FOLDER...], with the Python that install.sh sets up. No folder means all of them.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from judge import DATA, PROGRAMS, TOOLS, as_module, cargo, run

binary, corpus = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve() / "corpus/kubernetes"
yaml.SafeLoader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_scalar)


def accepts(source, manifest):
    command = [binary, "validate", "--schema", source, "-"]
    return subprocess.run(command, input=json.dumps(manifest), capture_output=True, text=True).returncode == 0


def schemas_for(folder):
    project = folder.name.removesuffix("-old")
    return [*corpus.glob(f"crds/{project}"), *sorted(corpus.glob(f"pairs/{project}/*"))]


def without_nulls(value):
    """The API server drops a null where the schema does not allow one."""
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items() if inner is not None}
    return [without_nulls(inner) for inner in value] if isinstance(value, list) else value


parcel = json.loads((PROGRAMS / "wire.json").read_text())
parcel["spec"] |= {"note": None, "weight": 3, "dock": 2**40}
manifests = [("parcel", DATA / "parcel.yaml", parcel)]
passed_over = 0
for folder in [corpus / "manifests" / name for name in sys.argv[3:]] or sorted((corpus / "manifests").iterdir()):
    for path in sorted(folder.iterdir()):
        for manifest in filter(None, yaml.safe_load_all(path.read_text())):
            source = next((source for source in schemas_for(folder) if accepts(source, manifest)), None)
            manifests += [(path.name, source, without_nulls(manifest))] if source else []
            passed_over += source is None
assert len(manifests) > 1, "no manifest is valid"

with tempfile.TemporaryDirectory(dir=TOOLS / "rust") as scratch:
    sources, modules, arms, asked = Path(scratch) / "src", {}, [], []
    sources.mkdir()
    for _, source, manifest in manifests:
        entry = f"{manifest['apiVersion']}/{manifest['kind']}"
        if (source, entry) not in modules:
            module = modules[source, entry] = f"kind{len(modules)}"
            code = run(binary, "types", source, "--select", entry, "--lang", "rust")
            (sources / f"{module}.rs").write_text(code)
            (struct,) = re.findall(r"^impl ::k8s_openapi::Resource for (\w+)", code, re.MULTILINE)
            arms.append(f'"{module}" => super::through::<{module}::{struct}>(manifest),')
        asked.append((modules[source, entry], manifest))
    (sources / "kinds.rs").write_text(
        "".join(as_module(sources / f"{module}.rs", module) for module in modules.values())
        + "pub fn read_and_write(kind: &str, manifest: serde_json::Value) -> serde_json::Result<serde_json::Value> {"
        + f"match kind {{ {' '.join(arms)} _ => unreachable!() }} }}"
    )
    shutil.copy(PROGRAMS / "rust/main.rs", sources)
    written = json.loads(cargo(Path(scratch), "run", stdin=json.dumps(asked)))

# As text, so that 3 and 3.0 differ.
canonical = json.JSONEncoder(sort_keys=True).encode
lost = [
    (name, back) for (name, _, sent), back in zip(manifests, written, strict=True) if canonical(sent) != canonical(back)
]
for name, back in lost:
    print(f"{name}: came back as {canonical(back)[:600]}")
print(f"{len(manifests) - len(lost)}/{len(manifests)} manifests of {len(modules)} kinds come back whole")
print(f"{passed_over} other documents are invalid or have no schema in the corpus")
sys.exit(bool(lost))
