# The guard: every tool, as every caller, on each tenant and on "*".
roles: [anonymous, user]
probe_victims: all
modules:
  mcp:
    servers: [{ name: t, url: "http://127.0.0.1:${PORT}/rpc", protocol_version: "2026-07-28" }]
    access: { is_error_is_deny: false, deny_content_regex: forbidden }
subjects:
  - { name: alice, token: alice-key, attributes: { tenant: team_a, views: [team_a], edits: [team_a] } }
  - { name: mover, token: mover-key, attributes: { tenant: team-a, views: [team_a, team-a], edits: [team-a] } }
  - { name: wide, token: wide-key, attributes: { views: [team_a], edits: [team_a] } }
  - { name: mixed, token: mixed-key, attributes: { views: &all [team_a, team-a, "*"], edits: [team-a] } }
  - { name: admin, token: admin-key, attributes: { tenant: "*", views: *all, edits: *all } }
  - { name: near-key, role: anonymous, token: alice-ke }
  - { name: no-key, role: anonymous, token: null }
resources:
  - {
      name: list_projects,
      <<: &o { type: object, owner: tenant, owner_attr: tenant },
      call: { server: t, tool: list_projects },
    }
  - { name: list_tickets, <<: *o, call: { server: t, tool: list_tickets } }
  - { name: list_comments, <<: *o, call: { server: t, tool: list_comments } }
  - { name: list_replies, <<: *o, call: { server: t, tool: list_replies } }
  - { name: search_tickets, <<: *o, call: { server: t, tool: search_tickets, arguments: { query: x } } }
  - { name: get_ticket, <<: *o, call: { server: t, tool: get_ticket, arguments: { ticket_id: 1 } } }
  - { name: open_tickets, <<: *o, read: { server: t, uri: "tickets://{tenant}/open" } }
  - { name: create_project, <<: *o, call: { server: t, tool: create_project, arguments: { name: x } } }
  - { name: create_ticket, <<: *o, call: { server: t, tool: create_ticket, arguments: { title: x } } }
  - { name: update_ticket, <<: *o, call: { server: t, tool: update_ticket, arguments: { ticket_id: 1 } } }
  - { name: close_tickets, <<: *o, call: { server: t, tool: close_tickets, arguments: { ticket_ids: [1] } } }
  - { name: add_comment, <<: *o, call: { server: t, tool: add_comment, arguments: { ticket_id: 1, text: x } } }
  - { name: save_reply, <<: *o, call: { server: t, tool: save_reply, arguments: { shortcut: x, text: x } } }
  - { name: delete_ticket, <<: *o, call: { server: t, tool: delete_ticket, arguments: { ticket_id: 1 } } }
  - { name: purge_tenant, <<: *o, call: { server: t, tool: purge_tenant } }
  - {
      name: copy,
      <<: *o,
      owner: from_tenant,
      call: { server: t, tool: copy_tickets, arguments: { to_tenant: team-a } },
    }
  - {
      name: move,
      <<: *o,
      owner: from_tenant,
      call: { server: t, tool: copy_tickets, arguments: { to_tenant: team-a, move: true } },
    }
  - { name: no_tenant, call: { server: t, tool: list_tickets } }
  - { name: empty_tenant, call: { server: t, tool: list_tickets, arguments: { tenant: "" } } }
  - { name: server_status, call: { server: t, tool: server_status } }
policy:
  list_projects: &view { allow: [{ role: user, condition: target.tenant in subject.views }] }
  list_tickets: *view
  list_comments: *view
  list_replies: *view
  search_tickets: *view
  get_ticket: *view
  open_tickets: *view
  create_project: &edit { allow: [{ role: user, condition: target.tenant in subject.edits }] }
  create_ticket: *edit
  update_ticket: *edit
  close_tickets: *edit
  add_comment: *edit
  save_reply: *edit
  delete_ticket: *edit
  purge_tenant: *edit
  copy: { allow: [{ role: user, condition: "target.tenant in subject.views and 'team-a' in subject.edits" }] }
  move: { allow: [{ role: user, condition: "target.tenant in subject.edits and 'team-a' in subject.edits" }] }
  no_tenant: &sweep { allow: [{ role: user, condition: "'*' in subject.views" }] }
  empty_tenant: *sweep
  server_status: { allow: [{ role: user }] }
