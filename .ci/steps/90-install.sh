#!/usr/bin/env bash
# The packaged crate installs, and its binary works away from the checkout.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# An unoptimised build in the same target folder spares building the dependencies again.
target=$(dirname "$(dirname "$BIN")")
cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch"
tar -xzf "$scratch"/package/schemaview-*.crate -C "$scratch"
cargo install --quiet --locked --debug --path "$scratch"/schemaview-*/ --root "$scratch/installed" --target-dir "$target"
rm -rf "$scratch"/schemaview-*/

cd "$scratch"
export PATH=$scratch/installed/bin:$PATH HOME=$scratch
schemaview check "$SHARED/corpus/kubernetes/crds/cert-manager" >/dev/null
schemaview types "$SHARED/corpus/kubernetes/crds/cert-manager" --lang go --out types
schemaview completions man | grep -c '^.SH MIGRATE'

terminal() { tmux -u -S "$scratch/tmux" "$@"; }
terminal new-session -d -x 120 -y 40 'schemaview --demo'
trap 'terminal kill-server; rm -rf "$scratch"' EXIT
for _ in {1..100}; do
  if [[ $(terminal capture-pane -p) == *Database* ]]; then
    echo "the installed binary checks, generates and opens the demo"
    exit 0
  fi
  sleep 0.1
done
terminal capture-pane -p
exit 1
