name: capconf
on: [push, pull_request]
permissions:
  contents: read
jobs:
  conformance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # capconf must be among the devDependencies of your package.json.
      - run: npm ci
      - run: cargo build --manifest-path conformance/Cargo.toml
      - run: npx --no -- capconf --engine capconf.yaml --out capconf-out
      - if: ${{ !cancelled() }}
        run: test ! -f capconf-out/summary.md || cat capconf-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: capconf
          path: capconf-out
