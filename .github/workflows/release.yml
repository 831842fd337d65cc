name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - name: Build and pack, with completions and the man page
        run: |
          name=schemaview-$GITHUB_REF_NAME-$(rustc --print host-tuple)
          cargo install --locked --no-track --path . --root "$name"
          cp README.md LICENSE "$name"
          "$name/bin/schemaview" completions man > "$name/schemaview.1"
          for shell in bash zsh fish powershell; do
            "$name/bin/schemaview" completions "$shell" > "$name/completions.$shell"
          done
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: schemaview-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum schemaview-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes schemaview-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
