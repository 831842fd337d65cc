#!/usr/bin/env python3
"""A throw-away Kubernetes API server on loopback, for the tests that ask the real thing.

    apiserver.py install          install kube-apiserver, kubectl and etcd; print their folder
    apiserver.py up DIR           start a server on free ports; print the path of its kubeconfig
    apiserver.py down DIR         stop the server that `up DIR` started
    apiserver.py run COMMAND...   run COMMAND with KUBECONFIG and PATH set, around a server of its own

From Python, `with running() as server:` does the same, and `Server(DIR)` joins one that is up.
The programs go into $SCHEMAVIEW_SDK_CACHE/kubernetes; installing them needs micromamba.
$SCHEMAVIEW_KUBERNETES, such as 1.31, picks another version of kube-apiserver.
"""

import contextlib
import http.client
import json
import os
import secrets
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

VERSION = "1.34"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
DRY_RUN = "?dryRun=All&fieldValidation=Strict"
PROGRAMS = ("kube-apiserver", "etcd")

Json = dict[str, Any]


def install() -> Path:
    """Return the folder that holds the programs, after installing them if need be."""
    cache = Path(os.environ.get("SCHEMAVIEW_SDK_CACHE") or Path.home() / ".cache/schemaview-sdks")
    prefix = cache / "kubernetes"
    if not all((prefix / "bin" / name).exists() for name in (*PROGRAMS, "kubectl")):
        packages = [f"kubernetes-server={VERSION}", f"kubernetes-client={VERSION}", "etcd"]
        command = ["micromamba", "create", "-q", "-y", "-p", str(prefix), "-c", "conda-forge", *packages]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return prefix / "bin"


def chosen_server() -> Path:
    """Return the kube-apiserver of $SCHEMAVIEW_KUBERNETES, after installing it if need be."""
    version = os.environ.get("SCHEMAVIEW_KUBERNETES", VERSION)
    prefix = install().parent if version == VERSION else install().parents[1] / f"kubernetes-{version}"
    if not (prefix / "bin/kube-apiserver").exists():
        command = ["micromamba", "create", "-q", "-y", "-p", str(prefix), "-c", "conda-forge"]
        subprocess.run([*command, f"kubernetes-server={version}"], check=True, stdout=sys.stderr)
    return prefix / "bin/kube-apiserver"


@dataclass
class Verdict:
    accepted: bool
    message: str
    """Why the object was refused; empty when it was accepted."""
    reply: Json
    """The object as it would be stored, or the Status that refuses it."""


class Server:
    """A client of the server that `up` started in `folder`. It keeps one connection open."""

    def __init__(self, folder: Path | str) -> None:
        self.kubeconfig = Path(folder) / "kubeconfig"
        config = json.loads(self.kubeconfig.read_text())
        cluster = config["clusters"][0]["cluster"]
        self.token: str = config["users"][0]["user"]["token"]
        context = ssl.create_default_context(cafile=cluster["certificate-authority"])
        port = int(cluster["server"].rpartition(":")[2])
        self.connection = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=120)

    def request(self, method: str, path: str, body: Json | None = None) -> tuple[int, Json]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        payload = None if body is None else json.dumps(body).encode()
        try:
            self.connection.request(method, path, payload, headers)
            response = self.connection.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException):
            self.connection.close()
            raise
        return response.status, json.loads(text) if text.startswith(b"{") else {"message": text.decode()}

    def version(self) -> str:
        return str(self.request("GET", "/version")[1]["gitVersion"])

    def dry_run(self, collection: str, body: Json) -> Verdict:
        """Ask what `kubectl create --dry-run=server --validate=strict` asks."""
        for _ in range(2):
            with contextlib.suppress(http.client.RemoteDisconnected):
                status, reply = self.request("POST", collection + DRY_RUN, body)
                break
        else:
            # Its handler panics on some invalid CRDs, such as one with `$ref` and selectable fields.
            self.wait_for("/readyz", 200)
            return Verdict(False, "the server dropped the request", {})
        # A name is found to be taken only after validation.
        if status in (201, 409):
            return Verdict(True, "", reply)
        if status in (400, 413, 422):
            return Verdict(False, reply["message"], reply)
        raise RuntimeError(f"no verdict from {collection}: {status} {reply.get('message')}")

    def judge_crd(self, crd: Json) -> Verdict:
        return self.dry_run(CRDS, crd)

    def judge_resource(self, crd: Json, resource: Json) -> Verdict:
        """Judge a resource of an installed CRD, in the namespace `default`."""
        return self.dry_run(collection_of(crd, resource["apiVersion"].partition("/")[2]), resource)

    @contextlib.contextmanager
    def installed(self, crd: Json) -> Iterator[None]:
        """Serve a CRD for the length of a `with` block."""
        status, reply = self.request("POST", CRDS, crd)
        if status != 201:
            raise RuntimeError(f"cannot install the CRD: {reply.get('message')}")
        address = f"{CRDS}/{crd['metadata']['name']}"
        try:
            served = next(version["name"] for version in crd["spec"]["versions"] if version["served"])
            self.wait_for(collection_of(crd, served), 200)
            yield
        finally:
            self.request("DELETE", address)
            self.wait_for(address, 404)

    def wait_for(self, path: str, status: int) -> None:
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            with contextlib.suppress(OSError, http.client.HTTPException):
                if self.request("GET", path)[0] == status:
                    return
            time.sleep(0.1)
        raise TimeoutError(f"{path} did not answer {status}; see the logs in {self.kubeconfig.parent}")


def collection_of(crd: Json, version: str) -> str:
    spec = crd["spec"]
    namespace = "/namespaces/default" if spec["scope"] == "Namespaced" else ""
    return f"/apis/{spec['group']}/{version}{namespace}/{spec['names']['plural']}"


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def write_credentials(folder: Path, port: int) -> None:
    token = secrets.token_hex(24)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    certificate = ["-keyout", str(folder / "server.key"), "-out", str(folder / "server.crt")]
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "30", *subject, *certificate]
    subprocess.run(command, check=True, capture_output=True)
    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(folder / "server.crt")}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "loopback",
        "clusters": [{"name": "loopback", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "loopback", "context": {"cluster": "loopback", "user": "admin", "namespace": "default"}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))


def start(program: Path, folder: Path, flags: dict[str, object]) -> None:
    command = [str(program), *(f"--{name}={value}" for name, value in flags.items())]
    with (folder / f"{program.name}.log").open("w") as log:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
    (folder / f"{program.name}.pid").write_text(str(process.pid))


def up(folder: Path) -> Server:
    programs = install()
    folder = folder.resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    port, *store_ports = free_ports(3)
    store, peer = (f"http://127.0.0.1:{each}" for each in store_ports)
    write_credentials(folder, port)
    etcd: dict[str, object] = {
        "data-dir": tempfile.mkdtemp(prefix="etcd-", dir=folder),
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"default={peer}",
        "unsafe-no-fsync": "true",
    }
    apiserver: dict[str, object] = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "service-cluster-ip-range": "10.96.0.0/24",
        "tls-cert-file": folder / "server.crt",
        "tls-private-key-file": folder / "server.key",
        "token-auth-file": folder / "tokens.csv",
        "anonymous-auth": "false",
        "service-account-issuer": f"https://127.0.0.1:{port}",
        "service-account-key-file": folder / "server.key",
        "service-account-signing-key-file": folder / "server.key",
    }
    try:
        start(programs / "etcd", folder, etcd)
        start(chosen_server(), folder, apiserver)
        server = Server(folder)
        server.wait_for("/readyz", 200)
        server.wait_for("/api/v1/namespaces/default", 200)
    except BaseException:
        down(folder)
        raise
    return server


def down(folder: Path) -> None:
    for name in PROGRAMS:
        record = folder / f"{name}.pid"
        if not record.exists():
            continue
        pid = record.read_text()
        # Process ids are reused, so signal only a process whose arguments name this folder.
        arguments = subprocess.run(["ps", "-ww", "-o", "args=", "-p", pid], capture_output=True, text=True).stdout
        if f"{folder.resolve()}/" in arguments:
            os.kill(int(pid), signal.SIGKILL)
        record.unlink()


@contextlib.contextmanager
def running() -> Iterator[Server]:
    """Yield a server of its own, or the one in $SCHEMAVIEW_APISERVER, a folder given to `up`."""
    if folder := os.environ.get("SCHEMAVIEW_APISERVER"):
        yield Server(folder)
        return
    with tempfile.TemporaryDirectory(prefix="apiserver-", ignore_cleanup_errors=True) as folder:
        try:
            yield up(Path(folder))
        finally:
            down(Path(folder))


def run(command: list[str]) -> int:
    with running() as server:
        environment = {
            "KUBECONFIG": str(server.kubeconfig),
            "KUBECACHEDIR": str(server.kubeconfig.parent / "cache"),
            "SCHEMAVIEW_APISERVER": str(server.kubeconfig.parent),
            "PATH": f"{install()}{os.pathsep}{os.environ['PATH']}",
        }
        return subprocess.run(command, env=os.environ | environment).returncode


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    match sys.argv[1:]:
        case ["install"]:
            print(install())
        case ["up", folder]:
            print(up(Path(folder)).kubeconfig)
        case ["down", folder]:
            down(Path(folder))
        case ["run", *command] if command:
            sys.exit(run(command))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
