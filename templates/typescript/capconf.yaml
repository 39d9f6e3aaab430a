# What capconf tests. Paths are relative to this file.
name: my-engine
embedding: ./conformance/adapter.ts

# Your `tsumugi` command, for the command-line cases.
# cli:
#   command: tsumugi

# Case tables of your own.
# cases: [./conformance/cases.yaml]
