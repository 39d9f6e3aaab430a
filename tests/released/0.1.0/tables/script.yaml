requirement: CAP-AT-06
rows:
  - name: our-clock
    clause: now-uses-only-the-clock
    grant: { clock: { "unixSeconds": 1800000000, "nanos": 0 }, stdout: true }
    script: print(now())
    expect: { outcome: { kind: Completed }, stdout: "1800000000\n" }
