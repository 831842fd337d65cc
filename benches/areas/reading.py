"""Loading: one resource out of a large dump, a folder on one and two cores, and how each command scales."""

import gzip
import json
from pathlib import Path

from harness import Bench, Command


def write_crds(bench: Bench, name: str, count: int, edit: tuple[str, str] = ("", "")) -> Path:
    """A folder of copies of cert-manager's Certificate, each in a group of its own."""
    text = next((bench.corpus / "kubernetes/crds/cert-manager").glob("*_certificates.yaml")).read_text()
    folder = bench.scratch / name
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.yaml").write_text(text.replace("cert-manager.io", f"g{number}.example.com").replace(*edit))
    return folder


def write_manifests(bench: Bench, count: int) -> Path:
    folder = bench.scratch / f"manifests-{count}"
    folder.mkdir()
    for number in range(count):
        manifest = {
            "apiVersion": f"g{number}.example.com/v1",
            "kind": "Certificate",
            "metadata": {"name": "web"},
            "spec": {"secretName": "web", "issuerRef": {"name": "ca"}},
        }
        (folder / f"{number}.json").write_text(json.dumps(manifest))
    return folder


def explain_beside_jq(bench: Bench) -> None:
    dump = bench.scratch / "aws.json"
    dump.write_bytes(gzip.decompress((bench.corpus / "terraform/aws-6.46.0.json.gz").read_bytes()))
    ours, theirs = bench.time_in_turns(
        [bench.bin, "explain", dump, "aws_lb_target_group"],
        ["jq", ".provider_schemas[].resource_schemas.aws_lb_target_group", dump],
        runs=15,
    )
    bench.faster("`explain` of one AWS resource", ours, "jq", theirs, 8)
    bench.memory("`explain` of one AWS resource", ours.megabytes, 100)


def measure(bench: Bench) -> None:
    explain_beside_jq(bench)
    sizes = (200, 2000)
    crds = {count: write_crds(bench, f"old-{count}", count) for count in sizes}
    changed = {count: write_crds(bench, f"new-{count}", count, ("int32", "int64")) for count in sizes}
    manifests = {count: write_manifests(bench, count) for count in sizes}
    one, two = bench.time_in_turns(*(["taskset", "-c", it, bench.bin, "explain", crds[2000]] for it in ("0", "0,1")))
    bench.faster("Loading 2,000 CRDs on two cores", two, "one core", one, 1.6)
    formats = ("json", "tsv", "markdown", "html", "json-schema", "example")
    commands = [
        "explain {crds} --recursive",
        *(f"snapshot {{crds}} --format {name}" for name in formats),
        "types {crds} --lang typescript",
        "check {crds}",
        "validate --schema {crds} {manifests}",
        "diff {crds} {changed} --fail-on never",
    ]
    for command in commands:
        both: list[Command] = []
        for count in sizes:
            folders = {"crds": crds[count], "changed": changed[count], "manifests": manifests[count]}
            both.append([bench.bin, *(word.format(**folders) for word in command.split())])
        title = " ".join(word for word in command.split(" --fail-on")[0].split() if "{" not in word)
        bench.scales(f"`{title}` of 200 CRDs", *bench.time_in_turns(*both, runs=5))
