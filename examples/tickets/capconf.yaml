# In this folder: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt && npx capconf
acl:
  command: .venv/bin/python server.py
  profile:
    settings: ["TICKETS_DB={database}", "--policy {policy}"]
    http: ["--port {port}"]
    stdio: []
    endpoint: /rpc
    policy:
      file: { callers: "{clients}" }
      client: { name: "{client}", key: "{token}", access: "{grants}" }
      levels: { none: deny, read: view, read-write: edit }
      local: console
      variable: "env:{name}"
    refusal:
      body: { code: forbidden }
      fields: { action: "{tool}", tenant: "{agent}", needs: "{level}", caller: "{client}" }
      detail: hint
    lacks: [legacy-mode, export, per_subject, null-tokens]

  tools:
    - { name: server_status, needs: {}, shows: healthy }

    - name: list_tickets
      <<: &reads { needs: { tenant: read }, shows: "{canary}" }
      setup: [&ticket { tool: create_ticket, arguments: { tenant: "{agent}", title: "{canary}" }, id: ticket_id }]
    - { name: get_ticket, <<: *reads, setup: [*ticket], arguments: { ticket_id: "{id}" } }
    - { name: search_tickets, <<: *reads, setup: [*ticket], arguments: { query: canary } }
    - name: list_projects
      <<: *reads
      setup: [{ tool: create_project, arguments: { tenant: "{agent}", name: "{canary}" } }]
    - name: list_comments
      <<: *reads
      setup: [*ticket, { tool: add_comment, arguments: { tenant: "{agent}", ticket_id: "{id}", text: "{canary}" } }]
    - name: list_replies
      <<: *reads
      setup: [{ tool: save_reply, arguments: { tenant: "{agent}", shortcut: hello, text: "{canary}" } }]

    - name: create_ticket
      needs: &edit { tenant: read-write }
      arguments: { title: The printer is on fire }
      witness: [&tickets { tool: list_tickets, arguments: { tenant: "{agent}" }, fields: [title, status] }]
    - name: purge_tenant
      <<: &changes { needs: *edit, setup: [*ticket], witness: [*tickets] }
    - { name: update_ticket, <<: *changes, arguments: { ticket_id: "{id}", title: The printer is wet } }
    - { name: close_tickets, <<: *changes, arguments: { ticket_ids: ["{id}"] } }
    - { name: delete_ticket, <<: *changes, arguments: { ticket_id: "{id}" } }
    - name: add_comment
      <<: *changes
      arguments: { ticket_id: "{id}", text: Have you tried water }
      witness: [{ tool: list_comments, arguments: { tenant: "{agent}" }, fields: [text] }]
    - name: create_project
      needs: *edit
      arguments: { name: Office equipment }
      witness: [{ tool: list_projects, arguments: { tenant: "{agent}" }, fields: [name] }]
    - name: save_reply
      needs: *edit
      arguments: { shortcut: thanks, text: Thank you for writing }
      witness: [{ tool: list_replies, arguments: { tenant: "{agent}" }, fields: [text] }]

    - &copy
      name: copy_tickets
      needs: { from_tenant: read, to_tenant: read-write }
      setup: [*ticket]
      witness: [*tickets, { tool: list_tickets, arguments: { tenant: "{target}" }, fields: [title] }]
    - { <<: *copy, form: move, needs: { from_tenant: read-write, to_tenant: read-write }, arguments: { move: true } }
