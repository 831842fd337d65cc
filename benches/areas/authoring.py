"""An author's loop: one manifest beside kubeconform, a generator's write to its frame, and the CEL prompt."""

import json
import os
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

from harness import Bench, Command, Timing

from areas.screens import opened, record_p99

KUBECONFORM = "github.com/yannh/kubeconform/cmd/kubeconform", "0.7.0"
GENERATOR = "sigs.k8s.io/controller-tools/cmd/controller-gen", "0.21.0"
# kubeconform reads only the schema that it needs, so its time depends on that one's size.
MANIFESTS = "kubernetes/manifests/prometheus-operator"
PROMETHEUS = f"{MANIFESTS}/user-guides__alerting__prometheus-example-rule-namespace-selector.yaml"
SMALL_KIND = f"{MANIFESTS}/user-guides__alerting__prometheus-example-rules.yaml"


def installed(bench: Bench, package: str, version: str) -> Path:
    name = Path(package).name
    program = bench.cache / f"{name}-{version}" / name
    if not program.exists():
        environment = os.environ | {"GOBIN": str(program.parent)}
        subprocess.run(["go", "install", f"{package}@v{version}"], env=environment, check=True)
    return program


def write_schemas(bench: Bench, crds: Path, converted: Path) -> None:
    """The corpus's files, the largest first, but none that defines a kind again. kubeconform gets a file for each kind."""
    files = [path for path in (bench.corpus / "kubernetes/crds").rglob("*") if path.is_file()]
    crds.mkdir()
    converted.mkdir()
    defined: set[str] = set()
    for path in sorted(files, key=lambda path: (-path.stat().st_size, path)):
        listed = subprocess.run([bench.bin, "snapshot", path], capture_output=True, text=True)
        ids = [entry["id"] for entry in json.loads(listed.stdout)["entries"]] if listed.returncode == 0 else []
        if not defined.isdisjoint(ids):
            continue
        defined.update(ids)
        shutil.copyfile(path, crds / f"{path.parent.name}-{path.name}")
        for entry in ids:
            out = converted / f"{entry.replace('/', '_').lower()}.json"
            export: Command = [bench.bin, "snapshot", path, "--select", entry, "--format", "json-schema", "--out", out]
            subprocess.run(export, check=True, stderr=subprocess.DEVNULL)


def beside_kubeconform(bench: Bench) -> None:
    crds, converted = bench.scratch / "crds", bench.scratch / "converted"
    write_schemas(bench, crds, converted)
    megabytes = sum(path.stat().st_size for path in crds.iterdir()) / 1e6
    location = f"{converted}/" + "{{.Group}}_{{.ResourceAPIVersion}}_{{.ResourceKind}}.json"
    peer: Command = [installed(bench, *KUBECONFORM), "-summary", "-schema-location", location]

    def both(manifest: Path) -> tuple[Timing, Timing]:
        validate: Command = [bench.bin, "validate", "--schema", crds, manifest]
        ours, theirs = bench.time_in_turns(validate, [*peer, manifest], runs=25)
        if "Checked 1 manifest" not in ours.output or "Valid: 1," not in theirs.output:
            raise RuntimeError(f"not both judged the manifest: {ours.output}{theirs.output}")
        return ours, theirs

    ours, theirs = both(bench.corpus / PROMETHEUS)
    bench.faster(f"`validate` of one Prometheus, with {megabytes:.0f} MB of CRDs", ours, "kubeconform", theirs, 1)
    ours, theirs = both(bench.corpus / SMALL_KIND)
    bench.note("The same for a PrometheusRule, whose schema has 6 kB", f"{ours}; kubeconform {theirs}")


def after_the_generator(bench: Bench) -> None:
    what = "The generator's last write to the frame, fluxcd/helm-controller"
    if "HELM_CONTROLLER" not in os.environ:
        bench.note(what, "not measured: set HELM_CONTROLLER to a clone of it")
        return
    operator = bench.scratch / "operator"
    subprocess.run(["git", "clone", "--quiet", os.environ["HELM_CONTROLLER"], operator], check=True)
    types, bases = operator / "api/v2/helmrelease_types.go", operator / "config/crd/bases"
    generator: Command = [installed(bench, *GENERATOR), "crd", "paths=./...", f"output:crd:dir={bases}"]
    generate = f"cd {shlex.quote(str(operator / 'api'))} && {shlex.join(map(str, generator))}"
    subprocess.run(generate, shell=True, check=True)
    original, times = types.read_text(), []
    with opened(bench, "watch", bases, "--examples", operator / "config/samples", "--run", generate) as screen:
        screen.frame_with("HelmRelease")
        screen.settle(1)
        for number in range(20):
            # With a type that the server rejects, so that the word shows once the check is done.
            word = "QWXZ"[number % 4] * 6
            field = f'\t// +kubebuilder:validation:Type={word}\n\tAdded string `json:"added,omitempty"`\n\n'
            types.write_text(re.sub("type HelmReleaseSpec struct {\n", rf"\g<0>{field}", original))
            screen.frame_with(word)
            shown = time.time()
            screen.settle(1)
            times.append(shown - max(path.stat().st_mtime for path in bases.iterdir()))
    if min(times) <= 0:
        raise RuntimeError("a frame came before the write")
    record_p99(bench, what, times, 0.15)


def trying_a_rule(bench: Bench) -> None:
    crd = bench.corpus / "kubernetes/crds/prometheus-operator/monitoring.coreos.com_prometheuses.yaml"
    rule = "!has(self.containers) || self.containers.all(c, c.name.size() < 20 && self.replicas >= oldSelf.replicas)"
    with opened(bench, "watch", crd, "--examples", bench.corpus / PROMETHEUS) as screen:
        screen.frame_with("Prometheus")
        screen.settle(1)
        screen.press("/prometheus.spec", quiet=1)
        screen.press("\rr", quiet=1)
        times = [screen.press(key, quiet=0.1, to_last_frame=True) for key in rule]
        # Only the prompt has an answer to this.
        os.write(screen.terminal, b" && self.replicaz")
        screen.frame_with("mean")
    record_p99(bench, "Key to its answer in the CEL prompt, Prometheus CRD", times, 0.016)


def measure(bench: Bench) -> None:
    beside_kubeconform(bench)
    after_the_generator(bench)
    trying_a_rule(bench)
