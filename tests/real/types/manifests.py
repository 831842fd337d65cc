"""The corpus's manifests that are valid, each with the source of its schema. Needs the Python that install.sh sets up."""

import json
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from judge import DATA, PROGRAMS

yaml.SafeLoader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_scalar)


class Manifest(NamedTuple):
    name: str
    source: Path
    value: dict[str, Any]

    @property
    def entry(self) -> str:
        return f"{self.value['apiVersion']}/{self.value['kind']}"


def accepts(binary: Path, source: Path, value: object) -> bool:
    command = [binary, "validate", "--schema", source, "-"]
    return subprocess.run(command, input=json.dumps(value), capture_output=True, text=True).returncode == 0


def without_nulls(value: Any) -> Any:
    """The API server drops a null where the schema does not allow one."""
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items() if inner is not None}
    return [without_nulls(inner) for inner in value] if isinstance(value, list) else value


def parcels() -> list[Manifest]:
    """What is easily lost: null, empty values, large integers, and an undeclared key that differs only in case."""
    hard = [
        {"note": None, "weight": 3, "dock": 2**40},
        {"note": "", "locker": 0, "dock": "0", "stops": [], "labelsByTown": {}, "payload": None},
        {"engine": {"MaxThreads": "many", "none": None}, "payload": {"digits": 2**62 + 1}},
    ]
    wire = json.loads((PROGRAMS / "wire.json").read_text())
    return [Manifest("parcel", DATA / "parcel.yaml", wire | {"spec": wire["spec"] | spec}) for spec in hard]


def valid_manifests(binary: Path, corpus: Path, names: list[str]) -> tuple[list[Manifest], int]:
    """Also how many other documents there are."""
    manifests, passed_over = [], 0
    for folder in [corpus / "manifests" / name for name in names] or sorted((corpus / "manifests").iterdir()):
        project = folder.name.removesuffix("-old")
        sources = [*corpus.glob(f"crds/{project}"), *sorted(corpus.glob(f"pairs/{project}/*"))]
        for path in sorted(folder.iterdir()):
            for value in filter(None, yaml.safe_load_all(path.read_text())):
                source = next((source for source in sources if accepts(binary, source, value)), None)
                manifests += [Manifest(path.name, source, without_nulls(value))] if source else []
                passed_over += source is None
    assert manifests, "no manifest is valid"
    return parcels() + manifests, passed_over
