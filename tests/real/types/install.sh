#!/usr/bin/env bash
# Installs the compilers and SDKs that judge generated code into $SCHEMAVIEW_SDK_CACHE/types. A part is installed once.
# Usage: install.sh [typescript|python|go|java|rust|csharp|peers]...
set -euo pipefail

home="${SCHEMAVIEW_SDK_CACHE:-$HOME/.cache/schemaview-sdks}/types"

install_typescript() {
    npm install --silent --ignore-scripts --no-audit --no-fund --prefix . \
        typescript@5.9.3 @types/node@20 @pulumi/pulumi@3.230.0 @pulumi/kubernetes@4.34.2
}

install_python() {
    python3 -m venv venv
    venv/bin/pip install --quiet --disable-pip-version-check --no-compile pulumi==3.272.0 pulumi-kubernetes==4.34.2
    npm install --silent --ignore-scripts --no-audit --no-fund --prefix . pyright@1.1.414
}

install_go() {
    go mod init judged
    cat >sdk.go <<'GO'
package judged

import (
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	_ "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)
GO
    go get github.com/pulumi/pulumi-kubernetes/sdk/v4@v4.32.0 github.com/pulumi/pulumi/sdk/v3@v3.277.0
    go mod tidy
    go vet .
}

install_java() {
    cat >pom.xml <<'XML'
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>judged</groupId><artifactId>judged</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>com.pulumi</groupId><artifactId>pulumi</artifactId><version>1.20.0</version></dependency>
    <dependency><groupId>com.pulumi</groupId><artifactId>kubernetes</artifactId><version>4.0.0</version></dependency>
    <dependency><groupId>com.google.code.findbugs</groupId><artifactId>jsr305</artifactId><version>3.0.2</version></dependency>
  </dependencies>
</project>
XML
    mvn --quiet --batch-mode dependency:copy-dependencies -DoutputDirectory=jars
}

install_rust() {
    mkdir src
    echo 'fn main() {}' >src/main.rs
    cat >Cargo.toml <<'TOML'
[package]
name = "judged"
version = "0.0.0"
edition = "2021"

[dependencies]
k8s-openapi = { version = "0.29", features = ["latest"] }
kube = { version = "5.3", default-features = false }
serde = { version = "1", features = ["derive"] }
serde_json = "1"

[profile.dev]
debug = false
incremental = false

[workspace]
TOML
    cargo check --quiet
    cargo build --quiet
}

install_csharp() {
    micromamba create --quiet --yes --prefix "$PWD/env" --channel conda-forge dotnet-sdk=10.0
}

install_peers() {
    npm install --silent --no-audit --no-fund --prefix . cdk8s-cli@2.207.60
    cargo install --quiet --locked --root . kopium@0.24.1
}

[ $# -gt 0 ] || set -- typescript python go java rust csharp
for part in "$@"; do
    # The stamp holds the recipe, so that a changed version installs again.
    recipe=$(declare -f "install_$part")
    [ "$(cat "$home/$part.installed" 2>/dev/null)" != "$recipe" ] || continue
    echo "installing $part" >&2
    rm -rf "${home:?}/$part"
    mkdir -p "$home/$part"
    cd "$home/$part"
    "install_$part"
    echo "$recipe" >"$home/$part.installed"
done
