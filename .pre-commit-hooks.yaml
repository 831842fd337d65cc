- id: schemaview-check
  name: schemaview check
  description: Judge CRDs as the API server would. Give the sources in `args`.
  entry: schemaview check
  args: [.]
  language: rust
  types_or: [yaml, json]
  pass_filenames: false

- id: schemaview-snapshot
  name: schemaview snapshot --check
  description: Fail when a committed snapshot is out of date. Give the sources and `--check FILE` in `args`.
  entry: schemaview snapshot
  language: rust
  always_run: true
  pass_filenames: false
