# What capconf tests. Paths are relative to this file.
name: my-engine
embedding:
  command: cargo run --quiet
  cwd: ./conformance

# Your `tsumugi` command, for the command-line cases.
# cli:
#   command: target/debug/tsumugi

# Case tables of your own.
# cases: [./conformance/cases.yaml]
