#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [TARGET [SECONDS]]. Needs cargo-fuzz. Fails while target/fuzz/artifacts holds a finding.
set -euo pipefail
cd "$(dirname "$0")/../.."
seeds=tests/fuzz/seeds
work=target/fuzz

# A second manifest in the repository would leave `cargo install --git` two programs to choose from.
mkdir -p "$work"
cp -u Cargo.lock "$work"
cat >"$work/Cargo.toml" <<'MANIFEST'
bin = [{ name = "all", path = "../../tests/fuzz/targets.rs" }]
package = { name = "schemaview-fuzz", edition = "2024", metadata = { cargo-fuzz = true } }
dependencies = { libfuzzer-sys = "0.4", schemaview = { path = "../.." } }
workspace = {}
MANIFEST

seed() {
  local corpus=$work/corpus/$1 file
  mkdir -p "$corpus" "$work/artifacts/$1"
  case $1 in
    readers) cp tests/data/{formats,frozen,types}/* samples/{crds,providers}/* samples/manifests/program/* "$corpus" ;;
    cel) sed -n 's/^  - //p' src/check/cel/cases.yaml | sed 's/^"\(.*\)"$/\1/' | split -l 1 - "$corpus/case-" ;;
    rewriters)
      for file in samples/*/program/*; do
        { basename "$file" && cat "$file"; } >"$corpus/${file//\//-}"
      done
      ;;
  esac
  case $1 in
    selector | cel) cat "$seeds/$1"/* | split -l 1 - "$corpus/seed-" ;;
    *) cp "$seeds/$1"/* "$corpus" ;;
  esac
}

failed=0
for target in ${1:-readers selector cel rewriters}; do
  seed "$target"
  # The crate has no unsafe code on these paths, so a sanitizer would only cost time.
  TARGET=$target cargo fuzz run --fuzz-dir "$work" --sanitizer none --codegen-units 16 all "$work/corpus/$target" -- \
    -max_total_time="${2:-600}" -max_len=8192 -timeout=10 -fork=1 -ignore_crashes=1 \
    -artifact_prefix="$work/artifacts/$target/" || failed=1
done

# The fuzzer goes on after a crash to find others, so its exit code does not tell of them.
findings=$(find "$work/artifacts" -type f ! -name 'slow-unit-*' | sort)
if [[ -n $findings ]]; then
  printf 'These inputs crash, hang or exhaust memory. Fix each, and move it to %s:\n%s\n' "$seeds" "$findings" >&2
  exit 1
fi
exit "$failed"
