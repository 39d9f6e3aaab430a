# A release gate in one job. Copy it to .github/workflows/, with capconf among your devDependencies.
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
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      # Build your engine here.
      - uses: ./node_modules/capconf
        with:
          args: --engine ./adapter --baseline capconf-baseline.yaml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: capconf-report
          path: capconf-out
