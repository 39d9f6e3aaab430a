# What capconf tests. Paths are relative to this file.
name: my-engine
embedding:
  command: cargo run --quiet
  cwd: ./conformance

# Run once before each run, so that nothing stale is tested. For the command-line cases, uncomment
# the three lines after the first entry: they build and name your `tsumugi` command.
build:
  - { command: cargo build --quiet, cwd: ./conformance }
#   - { command: cargo build --quiet }
# cli:
#   command: target/debug/tsumugi

# Case tables of your own.
# cases: [./conformance/cases.yaml]
