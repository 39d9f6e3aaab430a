# A release gate in one job. Copy it to .github/workflows/, with capconf installed as in docs/install.md.
name: Conformance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      # Build your engine here.
      - uses: ./node_modules/capconf
        with:
          args: --engine ./adapter --baseline capconf-baseline.yaml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: capconf-report
          path: capconf-out
