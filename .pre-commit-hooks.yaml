- id: cellsift
  name: cellsift
  description: Fails on wrong cells that are not in the saved baseline.
  entry: cellsift baseline --check
  language: python
  files: (?i)\.(csv|tsv|xlsx|ods|parquet|jsonl)$
  exclude: \.labels\.jsonl$
  require_serial: true
