acl:
  command: python3 server.py
  profile:
    settings: ["--data {databaseFolder}", "--rules {policy}"]
    http: ["--listen {host}:{port}"]
    databaseName: notes.sqlite
    policy:
      format: toml
      file: { users: "{clients}" }
      client: { "{client}": { secret: "{token}", rules: "{grants}" } }
      grant: { workspace: "{agent}", role: "{level}" }
      levels: { none: "off", read-write: write }
    refusal:
      code: -32003
    lacks: [stdio, annotations, legacy-mode, export, per_subject, null-tokens, token-variables, file-mode-warning]
  tools:
    - name: list_notes
      needs: { workspace: read }
      setup:
        - { tool: add_note, arguments: { workspace: "{agent}", text: "{canary}" } }
      shows: "{canary}"
    - name: add_note
      needs: { workspace: read-write }
      arguments: { text: written by add_note }
      witness:
        - { tool: list_notes, arguments: { workspace: "{agent}" } }
    - name: remove_note
      needs: { workspace: read-write }
      arguments: { note_id: "{id}" }
      setup:
        - { tool: add_note, arguments: { workspace: "{agent}", text: "{canary}" }, id: note_id }
      witness:
        - { tool: list_notes, arguments: { workspace: "{agent}" } }
