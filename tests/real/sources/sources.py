"""Sources through the real git, kubectl and API server, OpenTofu and Pulumi CLI, and a web server with TLS."""

import contextlib
import hashlib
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
BROKEN_BY_A_RENAME = CRD.read_text().replace("parameters:", "settings:")


def definition(group, version, kind, plural):
    served = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {"group": group, "scope": "Cluster", "names": {"kind": kind, "plural": plural}, "versions": [served]},
    }


def tls_of(server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*(server.kubeconfig.with_name(name) for name in ("server.crt", "server.key")))
    return context


def answering(answer):
    """A request handler, from a function of the path that gives a status and a JSON value."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            status, reply = answer(self.path.partition("?")[0])
            body = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    return Handler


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

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def commit(self, cwd=""):
        self.call("git", "init", "-q", cwd=cwd)
        self.call("git", "add", ".", cwd=cwd)
        self.call("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Add", cwd=cwd)

    def serve(self, handler, context=None):
        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        return server.server_port

    def test_what_git_tracks_is_read_though_it_is_ignored(self):
        self.write("crds/generated/database.yaml", CRD.read_text())
        shutil.copytree(REPO / "samples/python/program", self.folder / "app/lib")
        self.commit()
        self.write(".gitignore", "generated/\nlib/\n")
        self.write("crds/generated/draft.yaml", BROKEN_BY_A_RENAME)
        self.assertEqual(self.rows("crds"), self.rows(CRD))
        self.assertEqual(json.loads(self.call(BIN, "diff", "git:HEAD:crds", "crds", "--format=json"))["changes"], [])
        old, new = (REPO / f"samples/providers/nimbus-{major}.pulumi.json" for major in (1, 2))
        self.assertIn(
            "+++ b/lib/", self.call(BIN, "migrate", "--from", old, "--to", new, "--format=patch", "app", exits=1)
        )

    def test_git_reads_through_links_submodules_and_lfs(self):
        self.write("api/v1/database.yaml", CRD.read_text())
        self.commit("api")
        self.write("repo/plain/database.yaml", CRD.read_text())
        self.write("repo/named/database.crd", CRD.read_text())
        digest = hashlib.sha256(CRD.read_bytes()).hexdigest()
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {CRD.stat().st_size}\n"
        self.write("repo/large/database.yaml", pointer)
        links = {"chart/crds": "../plain", "one/a.yaml": "../plain/database.yaml", "deep/in": "../sub/v1"}
        for link, target in (
            links | {"chart/up": "..", "chart/again": ".", "away/api": "../../api", "late": "built"}
        ).items():
            (self.folder / "repo" / link).parent.mkdir(exist_ok=True)
            (self.folder / "repo" / link).symlink_to(target)
        self.call("git", "init", "-q", cwd="repo")
        self.call(
            "git", "-c", "protocol.file.allow=always", "submodule", "add", "-q", self.folder / "api", "sub", cwd="repo"
        )
        self.commit("repo")
        for name in ("plain/database.yaml", "named/database.crd", "sub/v1/database.yaml", "large/database.yaml"):
            self.write(f"repo/{name}", BROKEN_BY_A_RENAME)

        def diff(path, exits):
            return self.call(BIN, "diff", f"git:HEAD:{path}", path, cwd="repo", exits=exits)

        self.assertIn("git lfs", diff("large", 2))
        self.write(f"repo/.git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}", CRD.read_text())
        for path in (*links, "chart", "chart/crds/database.yaml", "one", "deep", "sub", "sub/v1", "named", "large"):
            with self.subTest(path=path):
                self.assertIn("parameters", diff(path, 1))
        self.write("repo/built/database.yaml", CRD.read_text())
        self.assertIn("not committed", diff("late", 2))
        self.assertIn("out of the repository", diff("away", 2))
        self.call("git", "submodule", "--quiet", "deinit", "-f", "sub", cwd="repo")
        self.assertIn("not checked out", diff("sub/v1", 2))
        report = json.loads(self.call(BIN, "check", ".", "--format=json", cwd="repo"))
        self.assertIn({"path": "sub/", "reason": "empty-submodule"}, report["left_out"])

    def test_git(self):
        crds = self.folder / "config/my crds"
        crds.mkdir(parents=True)
        shutil.copy(CRD, crds / "é[1].yaml")
        (crds / "notes.txt").write_text("no schema")
        self.commit()
        (crds / "é[1].yaml").write_text(BROKEN_BY_A_RENAME)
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

        address = f"https://127.0.0.1:{self.serve(handler, context)}/{CRD.name}"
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
        with self.subTest("plurals"):
            self.check_plurals(server)
        with self.subTest("a shared group"):
            self.check_a_group_that_a_crd_shares(server)
        with self.subTest("a gateway"):
            self.check_a_gateway(server)

    def check_plurals(self, server):
        with server.installed(definition("metrics.example.com", "v1", "PodMetrics", "pods")):
            for plural in ("pods", "events"):
                theirs = self.call("kubectl", "explain", plural).split()
                entry = f"{theirs[theirs.index('VERSION:') + 1]}/{theirs[theirs.index('KIND:') + 1]}"
                self.assertEqual(self.rows("cluster:", "--select", plural), self.rows("cluster:", "--select", entry))

    def check_a_group_that_a_crd_shares(self, server):
        group, version = "harbour.example.com", "v1alpha1"
        kind = {"group": group, "version": version, "kind": "Tide"}
        schemas = {"com.example.harbour.v1alpha1.Tide": {"type": "object", "x-kubernetes-group-version-kind": [kind]}}
        api = f"apis/{group}/{version}"
        replies = {
            f"/{api}": {"kind": "APIResourceList", "groupVersion": f"{group}/{version}", "resources": []},
            "/openapi/v3": {"paths": {api: {"serverRelativeURL": f"/openapi/v3/{api}"}}},
            f"/openapi/v3/{api}": {"openapi": "3.0.0", "paths": {}, "components": {"schemas": schemas}},
        }
        port = self.serve(
            answering(lambda path: (200, replies[path]) if path in replies else (404, {})), tls_of(server)
        )
        service = {"metadata": {"name": "tides"}, "spec": {"type": "ExternalName", "externalName": "127.0.0.1"}}
        aggregated = {"group": group, "version": version, "groupPriorityMinimum": 1, "versionPriority": 1}
        aggregated |= {
            "insecureSkipTLSVerify": True,
            "service": {"namespace": "default", "name": "tides", "port": port},
        }
        for collection, body in [
            ("/api/v1/namespaces/default/services", service),
            (
                "/apis/apiregistration.k8s.io/v1/apiservices",
                {"metadata": {"name": f"{version}.{group}"}, "spec": aggregated},
            ),
        ]:
            status, reply = server.request("POST", collection, body)
            self.assertEqual(status, 201, reply)
            self.addCleanup(server.request, "DELETE", f"{collection}/{body['metadata']['name']}")
        server.wait_for(f"/openapi/v3/{api}", 200)
        with server.installed(definition(group, "v1", "Ferry", "ferries")):
            listed = self.call(BIN, "explain", "cluster:")
        self.assertIn(f"{group}/v1/Ferry", listed)
        self.assertIn(f"{group}/{version}/Tide", listed)

    def check_a_gateway(self, server):
        prefix = "/k8s/clusters/field"

        def forward(path):
            if not path.startswith(prefix + "/"):
                return 404, {}
            client = apiserver.Server(server.kubeconfig.parent)
            with contextlib.closing(client.connection):
                return client.request("GET", path.removeprefix(prefix))

        direct = self.call(BIN, "explain", "cluster:")
        config = json.loads(server.kubeconfig.read_text())
        # The certificate is for the address, and not for this name of it.
        address = f"https://localhost:{self.serve(answering(forward), tls_of(server))}{prefix}/"
        far = config["clusters"][0]["cluster"] | {"server": address, "tls-server-name": "127.0.0.1"}
        config["clusters"].append({"name": "far", "cluster": far})
        config["contexts"].append({"name": "field", "context": {"cluster": "far", "user": "admin"}})
        self.write("gateway", json.dumps(config))
        self.env["KUBECONFIG"] = str(self.folder / "gateway")
        self.assertEqual(self.call(BIN, "explain", "cluster:field"), direct)
        # Under `--raw`, this release drops the path of the address, which 1.34 keeps.
        self.add_to_path(hcl_scorer.install("kubernetes-client=1.30.3") / "bin")
        self.assertEqual(self.call(BIN, "explain", "cluster:field"), direct)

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

    def test_opentofu_without_its_backend(self):
        self.add_to_path(hcl_scorer.install(hcl_scorer.TOFU) / "bin")
        self.write("modules/chart/main.tf", 'resource "helm_release" "a" {}\n')
        self.write("live/main.tf", 'terraform {\n  backend "local" {}\n}\nmodule "a" { source = "../modules/chart" }\n')
        plugins = hcl_scorer.plugin_dir("terraform-provider-helm=2.17.0")
        self.call("tofu", "init", "-backend=false", f"-plugin-dir={plugins}", cwd="live")
        self.call("tofu", "providers", "schema", "-json", cwd="live", exits=1)
        before = {path: path.stat().st_mtime_ns for path in self.folder.glob("live/**/*")}
        self.assertEqual(self.rows("terraform:live"), self.rows(SHARED / "corpus/terraform/helm-2.17.0.json"))
        self.assertEqual({path: path.stat().st_mtime_ns for path in self.folder.glob("live/**/*")}, before)
        # The installed version must not pass for the one that the folder asks for now.
        self.write("live/versions.tf", 'terraform {\n  required_providers {\n    helm = "~> 3.0"\n  }\n}\n')
        self.assertIn("3.0", self.call(BIN, "explain", "terraform:live", exits=2))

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
