#!/usr/bin/env python3
"""loop.py BIN: author a field and a transition rule under `watch --run`, with the real controller-gen and Kustomize."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver

GENERATOR = "0.21.0"
TYPES = """// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Spec struct {
	Size int32 `json:"size"`
%s}

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec Spec `json:"spec"`
}
"""
FIELD = '\t// +kubebuilder:validation:%s\n\tDisks int32 `json:"disks,omitempty"`\n'
EXAMPLE = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {size: 1, disks: %d}\n"
KUSTOMIZATION = """resources: [bases/example.com_widgets.yaml]
patches:
- target: {kind: CustomResourceDefinition}
  patch: |
    - {op: add, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/type, value: strung}
"""


def main():
    program, tools = str(Path(sys.argv[1]).resolve()), apiserver.install()
    folder = tools.parents[1] / f"controller-gen-{GENERATOR}"
    if not (folder / "controller-gen").exists():
        package = f"sigs.k8s.io/controller-tools/cmd/controller-gen@v{GENERATOR}"
        subprocess.run(["go", "install", package], env=os.environ | {"GOBIN": str(folder)}, check=True)
    os.environ["PATH"] = os.pathsep.join([str(folder), str(tools), os.environ["PATH"]])
    generate = "controller-gen crd paths=./api/... output:crd:dir=config/bases"

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["KUBECONFIG"] = f"{scratch}/kubeconfig"
        for name in ("api/v1", "old", "examples"):
            Path(name).mkdir(parents=True)
        types, report = Path("api/v1/types.go"), Path(".report")
        types.write_text(TYPES % "")
        Path("go.mod").write_text("module example.com/shop\ngo 1.24.0\nrequire k8s.io/apimachinery v0.34.3\n")
        Path("old/a.yaml").write_text(EXAMPLE % 2)
        Path("examples/a.yaml").write_text(EXAMPLE % 1)
        subprocess.run(f"go mod tidy && {generate}", shell=True, check=True)

        command = [program, "watch", "config", "--examples", "examples", "--against", "old", "--run", generate]
        with report.open("w") as out, report.open() as printed, subprocess.Popen(command, stdout=out) as watch:

            def expect(text):
                seen, deadline = "", time.monotonic() + 120
                while text not in (seen := seen + printed.read()):
                    if time.monotonic() > deadline or watch.poll() is not None:
                        sys.exit(f"watch did not say {text!r}, but:\n{seen}")
                    time.sleep(0.05)

            try:
                expect("unknown field `disks`")
                for marker, said in [
                    ("Minimum=many", "error: api/v1/types.go:8:"),
                    ('XValidation:rule="self >= oldSlef"', "--> api/v1/types.go:8:"),
                    ('XValidation:rule="self >= oldSelf",message="disks only grow"', "[cel-failed]: disks only grow"),
                ]:
                    types.write_text(TYPES % (FIELD % marker))
                    expect(said)
            finally:
                watch.kill()

        Path("config/kustomization.yaml").write_text(KUSTOMIZATION)
        for source, said in [("config", "`kustomize:config`"), ("kustomize:config", "strung")]:
            checked = subprocess.run([program, "check", source], capture_output=True, text=True)
            if said not in checked.stdout:
                sys.exit(f"check {source} did not say {said!r}, but:\n{checked.stdout}{checked.stderr}")
    print("the loop works with controller-gen and Kustomize")


if __name__ == "__main__":
    main()
