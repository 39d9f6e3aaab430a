name: capconf
on: [push, pull_request]
permissions:
  contents: read
jobs:
  access-control:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      # Installs the capconf package that is committed beside package.json.
      - run: npm ci
      # Install or build your server here, so that the command in capconf.yaml starts it.
      - uses: ./node_modules/capconf
        with:
          # The baseline also records what is skipped, so a new tool with no row fails the gate.
          args: --engine capconf.yaml --baseline capconf-baseline.yaml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: capconf
          path: capconf-out
