# What capconf expects not to pass. `--update-baseline` keeps your comments, and any `reason` that you add.

tested:
  embedding: [tree, vm]
cases:
  - id: CAP-AT-01/blocked
    surface: embedding
    backend: tree
    fails: its twin does not pass
  - id: CAP-AT-01/blocked
    surface: embedding
    backend: vm
    fails: its twin does not pass
  # Written by hand.
  - id: CAP-AT-01/fails
    reason: the rewrite
    surface: embedding
    backend: tree
    fails: 'stdout: "1\n"'
  - id: CAP-AT-01/fails
    surface: embedding
    backend: vm
    fails: 'stdout: "1\n"'
  - id: CAP-AT-08/*
    surface: embedding
    backend: tree
    skipped: it needs phase 3, which the target does not claim
  - id: CAP-AT-08/*
    surface: embedding
    backend: vm
    skipped: it needs phase 3, which the target does not claim
  - id: TM-AT-17/*
    surface: embedding
    backend: both
    skipped: it needs phase 3, which the target does not claim
  - id: TM-AT-03/os/race/folder
    surface: embedding
    backend: tree
    platform: win32
    fails: a wrong answer
    sometimes: true
    reason: 41
