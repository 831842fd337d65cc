"""Shows with OpenTofu and a real API server that a resource changes type without being replaced.

    change_type.py BIN SHARED

A configuration is applied with version 2 of the kubernetes provider, migrated to the types that version 3 recommends,
and planned with version 3: once with `moved` blocks, and once with the `removed` and `import` blocks of `--state`.
"""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver  # noqa: E402

BIN, SHARED = (Path(argument).resolve() for argument in sys.argv[1:3])
OLD, NEW = "2.38.0", "3.1.0"

specification = importlib.util.spec_from_file_location("score", SHARED / "migrations/hcl/score.py")
score = importlib.util.module_from_spec(specification)
specification.loader.exec_module(score)

ROOT = """resource "kubernetes_namespace" "shop" {
  metadata {
    name = "retyped"
  }
}

moved {
  from = kubernetes_namespace.first
  to   = kubernetes_namespace.shop
}

module "settings" {
  source    = "./settings"
  for_each  = toset(["a", "b"])
  name      = each.key
  namespace = kubernetes_namespace.shop.metadata[0].name
}
"""
CHILD = """variable "name" {}
variable "namespace" {}

resource "kubernetes_config_map" "this" {
  count = 2
  data  = { position = count.index }

  metadata {
    name      = "${var.name}-${count.index}"
    namespace = var.namespace
  }
}

output "names" {
  value = kubernetes_config_map.this[*].metadata[0].name
}
"""


def tofu(folder, *arguments):
    done = score.tofu(folder, *arguments, "-no-color")
    score.need(done.returncode == 0, f"tofu {arguments[0]}: {done.stdout}{done.stderr}")
    return done.stdout


def use_provider(folder, version):
    plugins = score.plugin_dir(f"terraform-provider-kubernetes={version}")
    tofu(folder, "init", "-upgrade", f"-plugin-dir={plugins}")


def migrated(applied, name, *flags):
    """A copy of `applied` on the new provider and its types."""
    folder = shutil.copytree(applied, applied.with_name(name), symlinks=True)
    old, new = (SHARED / f"corpus/terraform/kubernetes-{version}.json" for version in (OLD, NEW))
    command = [BIN, "migrate", folder, "--from", old, "--to", new, "--write", "--include-review", *flags]
    subprocess.run(command, env=os.environ | {"XDG_STATE_HOME": str(applied.parent)}, capture_output=True, check=True)
    score.need('"kubernetes_config_map_v1"' in (folder / "settings/main.tf").read_text(), "the type did not change")
    tofu(folder, "fmt", "-check", "-recursive")
    use_provider(folder, NEW)
    return folder


def planned_actions(folder):
    changes = json.loads(score.tofu(folder, "show", "-json", "plan").stdout)["resource_changes"]
    return {action for change in changes for action in change["change"]["actions"]}


def live_ids(server):
    namespace = server.request("GET", "/api/v1/namespaces/retyped")[1]
    maps = server.request("GET", "/api/v1/namespaces/retyped/configmaps")[1]["items"]
    return sorted(each["metadata"]["uid"] for each in [namespace, *maps])


def prove(server, applied):
    provider = f'provider "kubernetes" {{\n  config_path = "{server.kubeconfig}"\n}}\n'
    score.lay({"main.tf": ROOT.encode(), "provider.tf": provider.encode(), "settings/main.tf": CHILD.encode()}, applied)
    use_provider(applied, OLD)
    tofu(applied, "apply", "-auto-approve")
    before = live_ids(server)
    score.need(len(before) == 5, f"{len(before)} objects were made")

    # This provider cannot move state between types. Then the plan has to stop, and not replace anything.
    refusal = score.tofu(migrated(applied, "moved"), "plan", "-no-color")
    score.need(refusal.returncode == 1 and "Move Resource State Not Supported" in refusal.stderr, refusal.stderr)
    print("ok   moved: the provider refuses the move, and nothing is planned")

    state = applied.with_name("state.json")
    state.write_text(tofu(applied, "show", "-json"))
    imported = migrated(applied, "imported", "--state", state)
    tofu(imported, "plan", "-out=plan")
    actions = planned_actions(imported)
    score.need("forget" in actions and not actions & {"create", "delete"}, f"the plan has {actions}")
    score.need(score.tofu(imported, "apply", "plan").returncode == 0, "the plan cannot be applied")
    tofu(imported, "plan", "-detailed-exitcode")
    score.need(live_ids(server) == before, "an object was replaced")
    print(f"ok   --state: the plan has only {sorted(actions)}, and the same {len(before)} objects are live after it")


with apiserver.running() as running, tempfile.TemporaryDirectory() as scratch:
    prove(running, Path(scratch, "applied"))
