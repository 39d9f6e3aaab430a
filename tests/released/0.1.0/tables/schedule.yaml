kind: schedule
requirement: CAP-AT-04
rows:
  - name: my-late-result
    clause: cancel-from-any-state
    maxActive: 1
    maxQueued: 0
    moves: [start a, advance a, cancel a, complete a, wake a, poll a]
