"""Generating types, beside kopium and cdk8s."""

import os
import subprocess

from harness import Bench, Command, Timing

PROMETHEUS = "kubernetes/crds/prometheus-operator/monitoring.coreos.com_prometheuses.yaml"


def measure(bench: Bench) -> None:
    installer = ["bash", str(bench.repo / "tests/real/types/install.sh"), "peers"]
    subprocess.run(installer, env={**os.environ, "SCHEMAVIEW_SDK_CACHE": str(bench.cache)}, check=True)
    peers, crd = bench.cache / "types/peers", bench.corpus / PROMETHEUS

    def generate(language: str, declaration: str, *peer: Command) -> list[Timing]:
        timings = bench.time_in_turns([bench.bin, "types", crd, "--lang", language], *peer, runs=25)
        if declaration not in timings[0].output:
            raise RuntimeError(f"the {language} output has no `{declaration}`")
        return timings

    rust, kopium = generate("rust", "pub struct PrometheusSpec ", [peers / "bin/kopium", "-d", "-f", crd])
    bench.faster("Rust types of the Prometheus CRD", rust, "kopium", kopium, 2)

    [typescript] = generate("typescript", "export interface PrometheusSpec ")
    cdk8s = bench.time(
        [peers / "node_modules/.bin/cdk8s", "import", crd, "--language", "typescript", "--no-check-upgrade"],
        runs=5,
        cwd=bench.scratch,
    )
    bench.faster("TypeScript types of the Prometheus CRD", typescript, "cdk8s import", cdk8s, 30)
    bench.memory("Rust or TypeScript types of the Prometheus CRD", max(rust.megabytes, typescript.megabytes), 40)
