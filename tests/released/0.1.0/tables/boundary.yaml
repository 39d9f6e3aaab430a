kind: boundary
requirement: CAP-AT-08
rows:
  - name: my-greeting
    clause: output-bytes-boundary
    script: print("こんにちは")
    grant: { stdout: true }
    resource: OutputBytes
    amount: { least: 16, most: 16 }
    short: { calls: [] }
