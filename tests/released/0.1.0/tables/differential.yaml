kind: differential
requirement: TM-AT-17
rows:
  - name: counter-survives-a-run
    clause: backends-agree-on-state
    surface: embedding # or cli
    mode: fuel
    script: |
      let n = 1
      # next run
      print(n + 1)
