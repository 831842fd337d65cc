"""Resources change their type, and the Pulumi CLI then deletes and creates nothing: change_type.py BIN

Run it with a Python that has the `pulumi` package, and with the CLI on PATH.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = """import pulumi
import pulumi_acme as acme

alarm = acme.Pager("alarm", label="night")
acme.Pager("backup", label=alarm.label, opts=pulumi.ResourceOptions(parent=alarm))
acme.Crate("store", label="day")
"""


def resource(**facts):
    fields = {"label": {"type": "string"}}
    return {"inputProperties": fields, "properties": fields, **facts}


# The schema declares that a Box was a Crate. That a Siren was a Pager, only a notice says.
RESOURCES = {
    "1.0.0": {
        "acme:index:Pager": resource(deprecationMessage="Use `acme.Siren` instead."),
        "acme:index:Crate": resource(),
    },
    "2.0.0": {
        "acme:index:Siren": resource(),
        "acme:index:Box": resource(aliases=[{"type": "acme:index:Crate"}]),
    },
}


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def install(home, version):
    """Generates the SDK of a version, and puts it where programs find it. Gives the schema's file."""
    schema, sdk = home / f"{version}.json", home / version / "python"
    schema.write_text(json.dumps({"name": "acme", "version": version, "resources": RESOURCES[version]}))
    run("pulumi", "package", "gen-sdk", schema, "--language", "python", "--out", sdk.parent)
    record = sdk / f"pulumi_acme-{version}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: pulumi_acme\nVersion: {version}\n")
    os.environ["PYTHONPATH"] = str(sdk)
    return schema


def previewed():
    return json.loads(run("pulumi", "preview", "--json"))["changeSummary"]


def main(binary, home):
    plugin = home / "pulumi-resource-acme"
    plugin.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{Path(__file__).resolve().with_name("provider.py")}"\n')
    plugin.chmod(0o755)
    os.environ.update(
        PATH=f"{home}{os.pathsep}{os.environ['PATH']}",
        HOME=str(home),
        XDG_STATE_HOME=str(home / "state"),
        PULUMI_HOME=str(home / "pulumi"),
        PULUMI_BACKEND_URL=home.as_uri(),
        PULUMI_CONFIG_PASSPHRASE="test",
        PULUMI_PYTHON_CMD=sys.executable,
        PULUMI_SKIP_UPDATE_CHECK="true",
        PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION="true",
    )
    program = home / "shop" / "__main__.py"
    program.parent.mkdir()
    os.chdir(program.parent)
    program.write_text(PROGRAM)
    Path("Pulumi.yaml").write_text("name: shop\nruntime: python\n")
    old = install(home, "1.0.0")
    run("pulumi", "stack", "init", "test")
    run("pulumi", "up", "--yes", "--skip-preview")

    new = install(home, "2.0.0")
    run(binary, "migrate", ".", "--from", old, "--to", new, "--write", "--include-review")
    assert "acme.Siren(" in program.read_text() and "acme.Box(" in program.read_text(), program.read_text()
    assert (steps := previewed()) == {"same": 4}, f"{steps} for\n{program.read_text()}"

    # Changing only the names must fail the same test.
    program.write_text(PROGRAM.replace("Pager", "Siren").replace("Crate", "Box"))
    assert (steps := previewed()) == {"same": 2, "create": 2, "delete": 2}, steps
    print("3 resources changed their type, and none is replaced")


with tempfile.TemporaryDirectory() as folder:
    main(Path(sys.argv[1]).resolve(), Path(folder))
