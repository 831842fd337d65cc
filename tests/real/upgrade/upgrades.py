"""Whole upgrades, through the real OpenTofu with a mirror of two helm providers, and through the real checkers."""

import json
import os
import platform
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

REPO = Path(__file__).resolve().parents[3]
BIN, CACHE = os.environ["BIN"], Path(os.environ["SCHEMAVIEW_SDK_CACHE"])

VERSIONS = """terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "~> 2.17"
    }
  }
  backend "local" {}
}
"""
MAIN = """provider "helm" {
  kubernetes {
    config_path = "kubeconfig"
  }
}

module "chart" {
  source = "../chart"
}
"""
CHART = {
    "resource": {"helm_release": {"app": {"name": "app", "chart": "app", "set": {"name": "a", "value": "b"}}}},
    "output": {"revision": {"value": "${helm_release.app.metadata[0].revision}"}},
}
PROGRAM = """import * as tls from "@pulumi/tls";

new tls.CertRequest("web", { keyAlgorithm: "RSA", privateKeyPem: "key", subjects: [{ commonName: "web" }] });
export const wrong: number = "from the start";
"""
CSPROJ = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net10.0</TargetFramework></PropertyGroup>
  <ItemGroup><PackageReference Include="Pulumi.Mill" Version="1.*" /></ItemGroup>
</Project>
"""
DOTNET_SWITCHES = [
    "DOTNET_CLI_TELEMETRY_OPTOUT",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT",
]
JAVA_FILE = "shop/src/main/java/Shop.java"
PARENT = """<packaging>pom</packaging><modules><module>shop</module></modules>
<properties><mill>1.0.0</mill><maven.compiler.source>11</maven.compiler.source>
<maven.compiler.target>11</maven.compiler.target></properties>"""
MODULE = """<parent><groupId>local</groupId><artifactId>all</artifactId><version>1</version></parent><dependencies>
<dependency><groupId>com.pulumi</groupId><artifactId>mill</artifactId><version>${mill}</version></dependency>
</dependencies>"""


def pom(group, name, version, more=""):
    coordinates = f"<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>"
    return f"<project><modelVersion>4.0.0</modelVersion>{coordinates}{more}</project>"


def conda(package, version):
    prefix = CACHE / "conda" / f"{package}-{version}"
    if not (prefix / ".complete").exists():
        options = ["-q", "-y", "-p", prefix, "-c", "conda-forge", "--no-deps"]
        subprocess.run(["micromamba", "create", *options, f"{package}=={version}"], check=True)
        (prefix / ".complete").touch()
    return prefix


class Upgrades(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = os.environ | {name: str(self.folder / name) for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME")}
        self.write("repo/.git/HEAD", "")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def call(self, *words, cwd="repo", exits=0):
        done = subprocess.run(words, cwd=self.folder / cwd, env=self.env, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, exits, done.stdout + done.stderr)
        return done.stdout or done.stderr

    def upgrade(self, *words, exits=0):
        return json.loads(self.call(BIN, "upgrade", *words, "--verify", "--format", "json", exits=exits))

    def contents(self):
        return {path: path.read_bytes() for path in (self.folder / "repo").rglob("*") if path.is_file()}

    def mirror_helm(self):
        machine = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
        for version in ("2.17.0", "3.1.2"):
            folder = self.folder / "mirror/registry.opentofu.org/hashicorp/helm" / version / f"linux_{machine}"
            folder.mkdir(parents=True)
            plugin = next(conda("terraform-provider-helm", version).rglob("terraform-provider-helm_v*"))
            (folder / f"terraform-provider-helm_v{version}").write_bytes(plugin.read_bytes())
            (folder / f"terraform-provider-helm_v{version}").chmod(0o755)
        mirror = f'provider_installation {{\n  filesystem_mirror {{\n    path = "{self.folder}/mirror"\n  }}\n}}\n'
        self.env["TF_CLI_CONFIG_FILE"] = str(self.write("tofurc", mirror))
        self.env["PATH"] = f"{conda('opentofu', '1.11.5')}/bin:{self.env['PATH']}"

    def test_opentofu(self):
        self.mirror_helm()
        versions = self.write("repo/live/versions.tf", VERSIONS)
        main = self.write("repo/live/main.tf", MAIN)
        chart = self.write("repo/chart/main.tf.json", json.dumps(CHART, indent=2))
        self.call("tofu", "init", cwd="repo/live")
        self.call("tofu", "validate", cwd="repo/live")
        before = self.contents()
        self.assertIn("9.9.9", self.call(BIN, "upgrade", "helm@9.9.9", "--write", exits=2))

        # Without the rewrites, the real provider refuses the configuration.
        [held_back] = self.upgrade("helm@3", "live", "--recipe", "version-constraint", exits=1)["verification"]
        self.assertEqual(held_back["status"], "failed", held_back)
        self.assertIn(("main.tf", 2), [(error["file"], error["line"]) for error in held_back["errors"]])
        self.assertEqual(self.contents(), before)

        report = self.upgrade("helm@3", "--write", "--include-review")
        [verified] = report["verification"]
        self.assertEqual(
            [verified[key] for key in ("status", "checker", "version")], ["passed", "tofu validate", "3.1.2"]
        )
        self.assertEqual(
            {path for path, now in self.contents().items() if before.get(path) != now}, {versions, main, chart}
        )
        self.assertIn('"~> 3.1"', versions.read_text())
        [command] = report["next"]
        self.call("sh", "-c", command)
        self.assertIn("3.1.2", (self.folder / "repo/live/.terraform.lock.hcl").read_text())
        self.call("tofu", "validate", cwd="repo/live")

    def test_tsc(self):
        schemas = REPO / "tests/real/schemas/pulumi"
        self.write(
            "bin/pulumi", f'#!/bin/sh\nfor last; do :; done\ncat "{schemas}/tls-${{last#*@}}/schema.json"\n'
        ).chmod(0o755)
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        self.env |= {
            "npm_config_prefer_offline": "true",
            "npm_config_ignore_scripts": "true",
            "npm_config_audit": "false",
        }
        one_core = {"@pulumi/pulumi": "$@pulumi/pulumi"}
        packages = {"@pulumi/tls": "2.1.3", "@pulumi/pulumi": "3.230.0", "typescript": "5.9.3"}
        self.write("repo/package.json", json.dumps({"dependencies": packages, "overrides": one_core}))
        self.write(
            "repo/tsconfig.json",
            json.dumps({"compilerOptions": {"strict": True, "skipLibCheck": True, "module": "node16"}}),
        )
        self.write("repo/.gitignore", "node_modules\n")
        program = self.write("repo/index.ts", PROGRAM)
        self.call("npm", "install")

        [held_back] = self.upgrade("tls@4.6.1", "--recipe", "version-constraint", exits=1)["verification"]
        self.assertEqual(
            [(error["file"], error["line"], error["site"]) for error in held_back["errors"]], [("index.ts", 3, None)]
        )

        report = self.upgrade("tls@4.6.1", "--write")
        [verified] = report["verification"]
        self.assertEqual([verified[key] for key in ("status", "checker", "set_aside")], ["passed", "tsc", 1])
        self.assertEqual(report["files_written"], ["index.ts", "package.json"])
        self.call("sh", "-c", report["next"][0])
        program.write_text(program.read_text().replace(": number", ""))
        self.call("node_modules/.bin/tsc", "--noEmit")
        self.assertIn("already has tls 4.6.1", self.call(BIN, "upgrade", "tls@4.6.1", exits=2))

    def publish_mill(self, version, name, files):
        """A release whose schema shows no change, as an archive of its SDK."""
        module = "example.com/acme/pulumi-mill/sdk" + ("/v2" if version == "2.0.0" else "")
        schema = {"name": "mill", "version": version, "resources": {"mill:index:Wheel": {}}}
        schema["language"] = {"go": {"importBasePath": f"{module}/go/mill"}}
        self.write(f"XDG_CACHE_HOME/schemaview/pulumi/mill@{version}.json", json.dumps(schema))
        with zipfile.ZipFile(self.write(name, ""), "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)

    def new_errors(self, checker, set_aside, version="2"):
        report = self.upgrade(f"mill@{version}", "--write", exits=1)
        [verified] = report["verification"]
        self.assertEqual([verified.get("checker"), verified.get("set_aside")], [checker, set_aside], verified)
        return [(error["file"], error["line"], error["site"]) for error in verified["errors"]]

    def test_go_vet_finds_what_no_schema_shows(self):
        for version, major, helpers in (("1.0.0", "", "func Grind() {}\nfunc Sift() {}\n"), ("2.0.0", "/v2", "")):
            module = f"example.com/acme/pulumi-mill/sdk{major}"
            files = {"go.mod": f"module {module}\n", "go/mill/mill.go": f"package mill\nfunc Turn() {{}}\n{helpers}"}
            stem = f"proxy/{module}/@v/v{version}"
            self.publish_mill(
                version, f"{stem}.zip", {f"{module}@v{version}/{path}": text for path, text in files.items()}
            )
            self.write(f"{stem}.mod", files["go.mod"])
            self.write(f"{stem}.info", json.dumps({"Version": f"v{version}"}))
            self.write(f"proxy/{module}/@v/list", f"v{version}\n")
        self.env |= {"GOPROXY": f"file://{self.folder}/proxy", "GOSUMDB": "off", "GOFLAGS": "-modcacherw"}
        self.env |= {"GOMODCACHE": str(self.folder / "modules"), "GOCACHE": str(CACHE / "go-build")}
        self.write("repo/go.mod", "module shop\n\ngo 1.21\n\nrequire example.com/acme/pulumi-mill/sdk v1.0.0\n")
        header = 'package shop\n\nimport "example.com/acme/pulumi-mill/sdk/go/mill"\n\n'
        self.write("repo/shop.go", header + "func Run() {\n\tmill.Turn(1)\n\tmill.Grind()\n\tmill.Sift()\n}\n")
        self.assertEqual(self.new_errors("go vet", 1), [("shop.go", 7, None), ("shop.go", 8, None)])

    def test_mypy_finds_what_no_schema_shows(self):
        for version, helpers in (("1.0.0", "def grind() -> None: ...\n"), ("2.0.0", "")):
            about = f"pulumi_mill-{version}.dist-info"
            files = {
                "pulumi_mill/__init__.py": f"def turn() -> None: ...\n{helpers}",
                "pulumi_mill/py.typed": "",
                f"{about}/METADATA": f"Metadata-Version: 2.1\nName: pulumi-mill\nVersion: {version}\n",
                f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                f"{about}/RECORD": "",
            }
            self.publish_mill(version, f"wheels/pulumi_mill-{version}-py3-none-any.whl", files)
        self.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self.folder / "wheels")}
        self.write("repo/requirements.txt", "pulumi-mill==1.0.0\n")
        self.write("repo/__main__.py", "import pulumi_mill as mill\n\nmill.turn(1)\nmill.grind()\n")
        self.assertEqual(self.new_errors("mypy", 1), [("__main__.py", 4, None)])

    def test_dotnet_build_finds_what_no_schema_shows(self):
        subprocess.run([REPO / "tests/real/types/install.sh", "csharp"], check=True)
        for version, helpers in (("1.0.0", "public static void Grind() { }"), ("2.0.0", "")):
            about = f"<id>Pulumi.Mill</id><version>{version}</version><authors>a</authors><description>d</description>"
            source = '<Compile Include="$(MSBuildThisFileDirectory)Mill.cs" />'
            files = {
                "Pulumi.Mill.nuspec": f"<package><metadata>{about}</metadata></package>",
                "build/Pulumi.Mill.targets": f"<Project><ItemGroup>{source}</ItemGroup></Project>",
                "build/Mill.cs": f"static class Mill {{ public static void Turn() {{ }} {helpers} }}",
            }
            self.publish_mill(version, f"feed/Pulumi.Mill.{version}.nupkg", files)
        self.env["PATH"] = f"{CACHE}/types/csharp/env/lib/dotnet:{self.env['PATH']}"
        self.env |= {"HOME": str(self.folder), "NUGET_PACKAGES": str(self.folder / "packages")}
        self.env |= dict.fromkeys(DOTNET_SWITCHES, "true") | {"DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}
        feed = f'<packageSources><clear /><add key="own" value="{self.folder}/feed" /></packageSources>'
        self.write("repo/nuget.config", f"<configuration>{feed}</configuration>")
        project = self.write("repo/shop/shop.csproj", CSPROJ)
        self.write("repo/shop/Program.cs", "Mill.Turn(1);\nMill.Grind();\n")
        self.assertEqual(self.new_errors("dotnet build", 1), [("shop/Program.cs", 2, None)])
        self.assertEqual(project.read_text(), CSPROJ.replace("1.*", "2.*"))

    def publish_jars(self):
        """Gives the address of a Maven repository with two releases, and writes a program that uses the first."""
        home = "maven/com/pulumi/mill"
        for version, helpers in (("1.0.0", "public static void grind() {}"), ("2.0.0", "")):
            text = f"package mill; public class Mill {{ public static void turn() {{}} {helpers} }}"
            source = self.write("mill/Mill.java", text)
            self.call("javac", source)
            classes = {"mill/Mill.class": source.with_suffix(".class").read_bytes()}
            self.publish_mill(version, f"{home}/{version}/mill-{version}.jar", classes)
            self.write(f"{home}/{version}/mill-{version}.pom", pom("com.pulumi", "mill", version))
        versions = "<versions><version>1.0.0</version><version>2.0.0</version></versions>"
        self.write(f"{home}/maven-metadata.xml", f"<metadata><versioning>{versions}</versioning></metadata>")
        self.write(f"repo/{JAVA_FILE}", "class Shop { void run() {\nmill.Mill.turn(1);\nmill.Mill.grind();\n} }\n")
        return (self.folder / "maven").as_uri()

    def test_maven_finds_what_no_schema_shows(self):
        repository = (
            f"<repositories><repository><id>own</id><url>{self.publish_jars()}</url></repository></repositories>"
        )
        self.env["MAVEN_OPTS"] = f"-XX:TieredStopAtLevel=1 -Dmaven.repo.local={CACHE}/maven"
        parent = self.write("repo/pom.xml", pom("local", "all", "1", PARENT + repository))
        self.write("repo/shop/pom.xml", pom("local", "shop", "1", MODULE))
        self.assertEqual(self.new_errors("mvn test-compile", 1, "2.0.0"), [(JAVA_FILE, 3, None)])
        self.assertIn("<mill>2.0.0</mill>", parent.read_text())

    def test_gradle_finds_what_no_schema_shows(self):
        repository = self.publish_jars()
        # Maven lists the releases.
        mirror = f"<mirror><id>own</id><url>{repository}</url><mirrorOf>*</mirrorOf></mirror>"
        self.write(".m2/settings.xml", f"<settings><mirrors>{mirror}</mirrors></settings>")
        self.env |= {"MAVEN_OPTS": f"-Duser.home={self.folder}", "GRADLE_USER_HOME": str(CACHE / "gradle")}
        self.env["PATH"] = f"{conda('gradle', '9.3.1')}/bin:{self.env['PATH']}"
        self.write("repo/settings.gradle", "include 'shop'\n")
        catalog = self.write("repo/gradle/libs.versions.toml", '[libraries]\nmill = "com.pulumi:mill:1.+"\n')
        script = f"plugins {{ id 'java' }}\nrepositories {{ maven {{ url = '{repository}' }} }}\n"
        self.write("repo/shop/build.gradle", script + "dependencies { implementation libs.mill }\n")
        self.assertEqual(self.new_errors("gradle testClasses", 1), [(JAVA_FILE, 3, None)])
        self.assertIn("mill:2.+", catalog.read_text())


if __name__ == "__main__":
    unittest.main(verbosity=2, warnings="ignore")
