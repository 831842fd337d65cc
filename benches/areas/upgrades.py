"""The diff of two AWS providers beside loading them, and migrating manifests beside only parsing them."""

from pathlib import Path

import migrations
from harness import Bench, Command


def diff_beside_loading(bench: Bench) -> None:
    what = "`diff` of AWS 5.100 and 6.46"
    dumps = [bench.corpus / f"terraform/aws-{version}.json.gz" for version in ("5.100.0", "6.46.0")]
    ours = bench.time([bench.bin, "diff", *dumps, "--format", "json"], exits=(1,))
    loading = sum(bench.time([bench.bin, "explain", dump, "aws_vpc.id"]).seconds for dump in dumps)
    bench.within(what, ours.seconds, "loading both", loading, 4)
    bench.memory(what, ours.megabytes, 400)


def write_manifests(bench: Bench, count: int) -> Path:
    """Copies of Crossplane's examples, a file each. Every one moves to another version."""
    examples = sorted((bench.corpus / "kubernetes/manifests/upjet-gcp").glob("[prs]*__v1beta1__*"))
    texts = [path.read_text().split("\n---")[0] for path in examples]
    folder = bench.scratch / f"manifests-{count}"
    for number in range(count):
        path = folder / str(number // 100) / f"{number}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(texts[number % len(texts)].replace("${Rand.RFC1123Subdomain}", str(number)))
    return folder


def manifests_beside_parsing(bench: Bench) -> None:
    pair = "kubernetes/pairs/upjet-gcp/old", "kubernetes/pairs/upjet-gcp/new"
    small, large = (migrations.upgrade(bench, *pair, write_manifests(bench, count)) for count in (1000, 10_000))
    # With a CRD that none of them is of, every file is read and parsed, and nothing else happens.
    route = bench.repo / "samples/crds/route.yaml"
    floor: Command = [bench.bin, "validate", "--ignore-missing-schemas", "--schema", route, large[-1]]
    summary = "14000 sites to migrate: 14000 safe"
    migrations.beside_parsing(bench, "`migrate` of 10,000 manifests", large, summary, 3, floor)
    migrations.scales(bench, "`migrate` of manifests", small, large)


def measure(bench: Bench) -> None:
    diff_beside_loading(bench)
    manifests_beside_parsing(bench)
