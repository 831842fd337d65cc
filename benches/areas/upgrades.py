"""The diff of two AWS providers beside loading them, and migrating manifests beside only parsing them."""

from pathlib import Path

from harness import Bench, Timing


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


def migrate(bench: Bench, folder: Path) -> Timing:
    pair = bench.corpus / "kubernetes/pairs/upjet-gcp"
    return bench.time([bench.bin, "migrate", "--from", pair / "old", "--to", pair / "new", folder], exits=(1,))


def manifests_beside_parsing(bench: Bench) -> None:
    what = "`migrate` of 10,000 manifests"
    small, large = write_manifests(bench, 1000), write_manifests(bench, 10_000)
    ours = migrate(bench, large)
    if ours.output.count("`apiVersion` becomes") != 10_000 or " manual" in ours.output.replace(" 0 manual", ""):
        raise RuntimeError(f"not the expected sites: {ours.output[-300:]}")
    # With a CRD that none of them is of, every file is read and parsed, and nothing else happens.
    parsing = bench.time([bench.bin, "migrate", "--to", bench.repo / "samples/crds/route.yaml", large])
    bench.within(what, ours.seconds, "only parsing", parsing.seconds, 3)
    bench.memory(what, ours.megabytes, 300)
    bench.scales("`migrate` of manifests", migrate(bench, small), ours)


def measure(bench: Bench) -> None:
    diff_beside_loading(bench)
    manifests_beside_parsing(bench)
