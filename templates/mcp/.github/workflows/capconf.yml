name: capconf
on: [push, pull_request]
permissions:
  contents: read
jobs:
  access-control:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # capconf must be among the devDependencies of your package.json.
      - run: npm ci
      # Install or build your server here, so that the command in capconf.yaml starts it.
      - uses: ./node_modules/capconf
        with:
          # The baseline also records what is skipped, so a new tool with no row fails the gate.
          args: --engine capconf.yaml --baseline capconf-baseline.yaml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: capconf
          path: capconf-out
