# shellcheck shell=bash
# Installs what several steps need. Source it.

# Takes PROGRAM=PACKAGE pairs, and installs the Debian packages whose program is missing.
need_programs() {
  local pair missing=() as_root=()
  for pair in "$@"; do
    type -P "${pair%%=*}" >/dev/null || missing+=("${pair#*=}")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Puts a Python with the linters, PyYAML and a JSON Schema validator first on PATH.
install_tools() {
  local venv=$SCHEMAVIEW_SDK_CACHE/ci-python
  need_programs tmux=tmux jq=jq git=git shellcheck=shellcheck
  if ! cmp -s .ci/requirements.txt "$venv/requirements.txt"; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r .ci/requirements.txt
    cp .ci/requirements.txt "$venv/"
  fi
  export PATH=$venv/bin:$PATH
}
