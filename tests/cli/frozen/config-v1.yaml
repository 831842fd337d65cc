format_version: 1
rules:
  untyped-field: off
  duplicate-key: error
  unknown-type: warning
