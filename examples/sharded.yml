# The same gate, split over four machines. Make `gate` the required check: a shard sees only its own cases.
name: Conformance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      # Build your engine here.
      - uses: ./node_modules/capconf
        with:
          args: --engine ./adapter --baseline capconf-baseline.yaml --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          publish: false
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: capconf-shard-${{ matrix.shard }}
          path: capconf-out/results.json
          overwrite: true

  gate:
    needs: shard
    # GitHub counts a skipped required check as passed, so this job runs whatever became of the shards.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          pattern: capconf-shard-*
          path: shards
      # Runs `capconf merge`, which refuses to go on if a shard is missing.
      - uses: ./node_modules/capconf
        with:
          merge: shards
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: capconf-report
          path: capconf-out
          overwrite: true
      # A shard that failed before its upload leaves the results of an earlier attempt in place.
      - if: ${{ needs.shard.result != 'success' }}
        run: exit 1
