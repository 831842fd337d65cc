"""Sources through the real git, kubectl and API server, OpenTofu and Pulumi CLI, and a web server with TLS."""

import http.server
import json
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import yaml

REPO = Path(__file__).resolve().parents[3]
BIN, SHARED = os.environ["BIN"], Path(os.environ["SHARED"])
sys.path += [str(REPO / "tests/real"), str(SHARED / "migrations/hcl")]

import apiserver  # noqa: E402
import score as hcl_scorer  # noqa: E402

CRD = REPO / "samples/crds/database.yaml"


class Sources(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.env = {
            "HOME": str(self.folder / "home"),
            "PATH": os.environ["PATH"],
            "KUBECONFIG": str(self.folder / "none"),
        }

    def call(self, *command, exits=0, cwd=""):
        done = subprocess.run(command, cwd=self.folder / cwd, env=self.env, capture_output=True, text=True)
        self.assertEqual(done.returncode, exits, done.stdout[-2000:] + done.stderr)
        return done.stdout if exits < 2 else done.stderr

    def add_to_path(self, folder):
        self.env["PATH"] = f"{folder}:{self.env['PATH']}"

    def rows(self, source, *more, cwd=""):
        return sorted(self.call(BIN, "snapshot", source, "--format", "tsv", *more, cwd=cwd).splitlines())

    def test_git(self):
        crds = self.folder / "config/my crds"
        crds.mkdir(parents=True)
        shutil.copy(CRD, crds / "é[1].yaml")
        (crds / "notes.txt").write_text("no schema")
        self.call("git", "init", "-q")
        self.call("git", "add", "config")
        self.call("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Add a CRD")
        (crds / "é[1].yaml").write_text(CRD.read_text().replace("parameters:", "settings:"))
        for cwd, path in [
            ("", "config/my crds/é[1].yaml"),
            ("", "config/"),
            ("", "."),
            ("config", "my crds"),
            ("config", "config/my crds"),
            ("config/my crds", ".."),
            ("/", str(crds / "é[1].yaml")),
        ]:
            with self.subTest(cwd=cwd, path=path):
                self.assertEqual(self.rows(f"git:HEAD:{path}", cwd=cwd), self.rows(CRD))
        self.assertIn("parameters", self.call(BIN, "diff", "git:HEAD:config", "config", exits=1))
        shutil.copytree(crds, self.folder / "first")
        self.assertIn("added", self.call(BIN, "diff", "git:HEAD:first", "./first/"))
        self.assertIn("no such file", self.call(BIN, "diff", "git:HEAD:misspelt", "first", exits=2))
        self.assertIn("no schemas", self.call(BIN, "diff", "git:HEAD:misspelt", "misspelt", exits=2))
        shutil.rmtree(self.folder / "config")
        self.assertIn("removed", self.call(BIN, "diff", "git:HEAD:config", "config", exits=1))
        self.assertIn("no such file", self.call(BIN, "explain", "git:HEAD:absent", exits=2))
        self.assertIn("nowhere", self.call(BIN, "explain", "git:nowhere:first", exits=2))

    def test_https(self):
        def certificate(name, *more):
            key = ["-newkey", "rsa:2048", "-nodes", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
            self.call("openssl", "req", "-x509", "-subj", f"/CN={name}", *key, *more)

        certificate("ca")
        names = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
        certificate("server", "-CA", "ca.pem", "-CAkey", "ca.key", *names)
        certificate("other")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / "server.pem", self.folder / "server.key")

        def handler(*request):
            return http.server.SimpleHTTPRequestHandler(*request, directory=CRD.parent)

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), handler))
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        address = f"https://127.0.0.1:{server.server_port}/{CRD.name}"
        self.env["SSL_CERT_FILE"] = str(self.folder / "other.pem")
        self.assertIn("certificate", self.call(BIN, "explain", address, exits=2))
        self.env["SSL_CERT_FILE"] = str(self.folder / "ca.pem")
        self.assertEqual(self.rows(address), self.rows(CRD))

    def test_cluster(self):
        self.add_to_path(apiserver.install())
        server = self.enterContext(apiserver.running())
        self.env["KUBECONFIG"] = str(server.kubeconfig)
        context = json.loads(server.kubeconfig.read_text())["current-context"]
        self.assertIn("int-or-string", self.call(BIN, "explain", "cluster:", "services.spec.ports.targetPort").lower())
        with server.installed(yaml.safe_load(CRD.read_text())):
            only = ["--select", "databases.storage.example.com"]
            self.assertEqual(self.rows(f"cluster:{context}", *only), self.rows(CRD, *only))
        self.assertIn("absent", self.call(BIN, "explain", "cluster:absent", exits=2))

    def test_yaml_is_read_as_kubectl_reads_it(self):
        self.add_to_path(apiserver.install())
        values = """
                - [on, Off, y, N, yEs, 'no', 010, 0o17, 08, 0x1F, 0b11, 1_000, -_1, 1e3, .5, +1., 1:30, 2001-01-01, =, ~]
                - [!!str 1, !!int "2", 18446744073709551615, 0.10, -0, 1_0.5, 0x, .e1]
                - {on: a, 1: b, 1.5: c}
                - &a {a: 1, b: 1}
                - &b {a: 2, c: 2}
                - {<<: [*a, *b], b: 3}
                - {b: 3, <<: *a}
                - >-
                  folded
                  text
        """
        (self.folder / "crd.yaml").write_text(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.example.com}\n"
            "spec:\n  group: example.com\n  names: {kind: A}\n  version: v1\n  validation:\n"
            f"    openAPIV3Schema:\n      default:{values}"
        )
        theirs = json.loads(self.call("kubectl", "label", "--local", "-f", "crd.yaml", "a=b", "-o", "json"))
        ours = json.loads(self.call(BIN, "snapshot", "crd.yaml"))["entries"][0]["schema"]["default"]
        # kubectl holds what is beyond a signed integer as a float.
        ours[1][2], sent = float(ours[1][2]), theirs["spec"]["validation"]["openAPIV3Schema"]["default"]
        sent[1][2] = float(sent[1][2])
        self.assertEqual(ours, sent)

    def test_opentofu(self):
        self.add_to_path(hcl_scorer.install(hcl_scorer.TOFU) / "bin")
        (self.folder / "main.tf").write_text('provider "helm" {}\n')
        self.assertIn("init", self.call(BIN, "explain", "terraform:.", exits=2))
        self.call("tofu", "init", f"-plugin-dir={hcl_scorer.plugin_dir('terraform-provider-helm=2.17.0')}")
        before = {path: path.stat().st_mtime_ns for path in self.folder.rglob("*")}
        self.assertEqual(self.rows("terraform:."), self.rows(SHARED / "corpus/terraform/helm-2.17.0.json"))
        self.assertEqual({path: path.stat().st_mtime_ns for path in before}, before)

    def test_pulumi(self):
        cli = Path(os.environ["PULUMI_CLI"])
        self.add_to_path(cli)
        # The CLI must find the plugins here, and ask no registry.
        self.env["PULUMI_HOME"] = str(self.folder / "home/.pulumi")
        self.env["PULUMI_DISABLE_REGISTRY_RESOLVE"] = self.env["PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION"] = "true"
        plugins = self.folder / "home/.pulumi/plugins"
        for major in (1, 2):
            schema = REPO / f"samples/providers/nimbus-{major}.pulumi.json"
            plugin = plugins / f"resource-nimbus-v{major}.0.0/pulumi-resource-nimbus"
            plugin.parent.mkdir(parents=True)
            plugin.write_text(
                f"#!{cli}/venv/bin/python\nimport sys\nfrom pulumi import provider\n"
                f"provider.main(provider.Provider('{major}.0.0', open({str(schema)!r}).read()), sys.argv[1:])\n"
            )
            plugin.chmod(0o755)
            self.assertEqual(self.rows(f"pulumi:nimbus@{major}.0.0"), self.rows(schema))
        shutil.rmtree(plugins)
        shutil.copytree(REPO / "samples/python/program", self.folder / "app")
        (self.folder / "app/requirements.txt").write_text("pulumi-nimbus==1.0.0\n")
        patches = [
            self.call(BIN, "migrate", "--from", old, "--to", "pulumi:nimbus@2.0.0", "--format", "patch", "app", exits=1)
            for old in ("installed", REPO / "samples/providers/nimbus-1.pulumi.json")
        ]
        self.assertIn("@@", patches[0])
        self.assertEqual(*patches)


if __name__ == "__main__":
    unittest.main(verbosity=2, warnings="ignore")
