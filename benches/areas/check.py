"""`check` against asking a warm API server on loopback, and how `check` and `validate` grow."""

import json
import subprocess
import sys
from pathlib import Path

from harness import Bench, Command, Timing


def beside_server(bench: Bench, crd: Path) -> list[Timing]:
    script = [sys.executable, str(bench.repo / "tests/real/apiserver.py")]
    folder = str(bench.scratch / "server")
    kubectl = Path(subprocess.check_output([*script, "install"], text=True).strip()) / "kubectl"
    kubeconfig = subprocess.check_output([*script, "up", folder], text=True).strip()
    try:
        options = ["--kubeconfig", kubeconfig, "--cache-dir", str(bench.scratch / "cache")]
        asking: Command = [kubectl, *options, "create", "--dry-run=server", "-f", crd]
        return bench.time_in_turns([bench.bin, "check", crd], asking, runs=21)
    finally:
        subprocess.run([*script, "down", folder], check=True)


def measure(bench: Bench) -> None:
    kubernetes = bench.corpus / "kubernetes"
    crd = kubernetes / "crds/prometheus-operator/monitoring.coreos.com_prometheuses.yaml"
    ours, theirs = beside_server(bench, crd)
    bench.faster("check, Prometheus CRD", ours, "kubectl create --dry-run=server", theirs, 10)
    bench.memory("check, Prometheus CRD", ours.megabytes, 60)

    def check(copies: int) -> Timing:
        bundle = bench.scratch / "bundle.yaml"
        bundle.write_text("\n---\n".join([crd.read_text()] * copies))
        return bench.time([bench.bin, "check", bundle])

    def validate(copies: int) -> Timing:
        rule = {
            "matches": [{"path": {"type": "PathPrefix", "value": "/a"}}],
            "backendRefs": [{"name": "a", "port": 80}],
        }
        route = {"apiVersion": "gateway.networking.k8s.io/v1", "kind": "HTTPRoute", "metadata": {"name": "a"}}
        routes = bench.scratch / "routes.yaml"
        routes.write_text(f"---\n{json.dumps(route | {'spec': {'rules': [rule]}})}\n" * copies)
        schema = kubernetes / "crds/gateway-api/gateway.networking.k8s.io_httproutes.yaml"
        return bench.time([bench.bin, "validate", "--schema", schema, routes])

    bench.scales("check, 3 Prometheus CRDs in one file", check(3), check(30))
    bench.scales("validate, 1,000 HTTPRoutes with CEL rules", validate(1000), validate(10000))
