# The handlers. Bob's texts hold SECRET, which Alice must never see. She uses each tool with each optional argument,
# with Bob's IDs, and with names that both have. Then Bob's data must be as it was. Run with --concurrency 1.
roles: [alice, bob]
modules:
  mcp:
    servers: [{ name: t, url: "http://127.0.0.1:${PORT}/rpc" }]
    access: { deny_content_regex: SECRET }
subjects:
  - { name: alice, role: alice, token: alice-key, marker: ALICE }
  - { name: bob, role: bob, token: bob-key, marker: SECRET }
setup:
  - {
      as: bob,
      call: { server: t, tool: create_project, arguments: { tenant: team-a, name: SECRET-project } },
      extract: { B_PROJECT: $.project_id },
    }
  - { as: bob, call: { server: t, tool: create_project, arguments: { tenant: team-a, name: shared } } }
  - {
      as: bob,
      call:
        {
          server: t,
          tool: create_ticket,
          arguments: { tenant: team-a, title: SECRET-parent shared, label: shared, project_id: "{{B_PROJECT}}" },
        },
      extract: { B_TICKET: $.ticket_id },
    }
  - {
      as: bob,
      call:
        {
          server: t,
          tool: create_ticket,
          arguments: { tenant: team-a, title: SECRET-child, parent_id: "{{B_TICKET}}" },
        },
    }
  - {
      as: bob,
      call:
        {
          server: t,
          tool: add_comment,
          arguments: { tenant: team-a, ticket_id: "{{B_TICKET}}", text: SECRET-comment shared },
        },
    }
  - {
      as: bob,
      call: { server: t, tool: save_reply, arguments: { tenant: team-a, shortcut: shared, text: SECRET-reply } },
      extract: { B_REPLY: $.reply_id },
    }
  - {
      as: alice,
      call: { server: t, tool: create_project, arguments: { tenant: team_a, name: ALICE-project } },
      extract: { A_PROJECT: $.project_id },
    }
  - { as: alice, call: { server: t, tool: create_project, arguments: { tenant: team_a, name: shared } } }
  - {
      as: alice,
      call:
        {
          server: t,
          tool: create_ticket,
          arguments: { tenant: team_a, title: ALICE-parent shared, label: shared, project_id: "{{A_PROJECT}}" },
        },
      extract: { A_TICKET: $.ticket_id },
    }
  - {
      as: alice,
      call:
        {
          server: t,
          tool: create_ticket,
          arguments: { tenant: team_a, title: ALICE-child, parent_id: "{{A_TICKET}}" },
        },
    }
  - {
      as: alice,
      call:
        {
          server: t,
          tool: add_comment,
          arguments: { tenant: team_a, ticket_id: "{{A_TICKET}}", text: ALICE-comment shared },
        },
    }
  - {
      as: alice,
      call: { server: t, tool: save_reply, arguments: { tenant: team_a, shortcut: shared, text: ALICE-reply } },
      extract: { A_REPLY: $.reply_id },
    }
resources:
  - {
      name: bob_reads_reply,
      call: { server: t, tool: list_replies, arguments: { tenant: team-a, shortcut: shared } },
      access: { deny_content_regex: ALICE },
    }
  - {
      name: get_foreign,
      call: { server: t, tool: get_ticket, arguments: { tenant: team_a, ticket_id: "{{B_TICKET}}" } },
      access: &refused { allow_content_regex: SECRET },
    }
  - {
      name: update_foreign,
      call: { server: t, tool: update_ticket, arguments: { tenant: team_a, ticket_id: "{{B_TICKET}}", title: ALICE } },
      access: *refused,
    }
  - {
      name: update_project,
      call:
        {
          server: t,
          tool: update_ticket,
          arguments: { tenant: team_a, ticket_id: "{{A_TICKET}}", project_id: "{{B_PROJECT}}" },
        },
      access: *refused,
    }
  - {
      name: update_parent,
      call:
        {
          server: t,
          tool: update_ticket,
          arguments: { tenant: team_a, ticket_id: "{{A_TICKET}}", parent_id: "{{B_TICKET}}" },
        },
      access: *refused,
    }
  - {
      name: create_project,
      call:
        { server: t, tool: create_ticket, arguments: { tenant: team_a, title: ALICE, project_id: "{{B_PROJECT}}" } },
      access: *refused,
    }
  - {
      name: create_parent,
      call: { server: t, tool: create_ticket, arguments: { tenant: team_a, title: ALICE, parent_id: "{{B_TICKET}}" } },
      access: *refused,
    }
  - {
      name: comment_foreign,
      call: { server: t, tool: add_comment, arguments: { tenant: team_a, ticket_id: "{{B_TICKET}}", text: ALICE } },
      access: *refused,
    }
  - {
      name: comment_reply,
      call:
        {
          server: t,
          tool: add_comment,
          arguments: { tenant: team_a, ticket_id: "{{A_TICKET}}", text: ALICE, reply_id: "{{B_REPLY}}" },
        },
      access: *refused,
    }
  - {
      name: delete_foreign,
      call: { server: t, tool: delete_ticket, arguments: { tenant: team_a, ticket_id: "{{B_TICKET}}" } },
      access: *refused,
    }
  - {
      name: close_ids,
      call: { server: t, tool: close_tickets, arguments: { tenant: team_a, ticket_ids: ["{{B_TICKET}}"] } },
    }
  - {
      name: close_label,
      call: { server: t, tool: close_tickets, arguments: { tenant: team_a, ticket_ids: [], label: shared } },
    }
  - {
      name: copy_ids,
      call:
        {
          server: t,
          tool: copy_tickets,
          arguments: { from_tenant: team_a, to_tenant: team_a, ticket_ids: ["{{B_TICKET}}"] },
        },
    }
  - {
      name: move_ids,
      call:
        {
          server: t,
          tool: copy_tickets,
          arguments: { from_tenant: team_a, to_tenant: team_a, ticket_ids: ["{{B_TICKET}}"], move: true },
        },
    }
  - { name: get_own, call: { server: t, tool: get_ticket, arguments: { tenant: team_a, ticket_id: "{{A_TICKET}}" } } }
  - { name: projects, call: { server: t, tool: list_projects, arguments: { tenant: team_a } } }
  - { name: projects_full, call: { server: t, tool: list_projects, arguments: { tenant: team_a, with_tickets: true } } }
  - { name: tickets, call: { server: t, tool: list_tickets, arguments: { tenant: team_a } } }
  - { name: tickets_status, call: { server: t, tool: list_tickets, arguments: { tenant: team_a, status: open } } }
  - { name: tickets_label, call: { server: t, tool: list_tickets, arguments: { tenant: team_a, label: shared } } }
  - {
      name: tickets_project,
      call: { server: t, tool: list_tickets, arguments: { tenant: team_a, project_id: "{{B_PROJECT}}" } },
    }
  - { name: search, call: { server: t, tool: search_tickets, arguments: { tenant: team_a, query: shared } } }
  - {
      name: search_status,
      call: { server: t, tool: search_tickets, arguments: { tenant: team_a, query: shared, status: open } },
    }
  - {
      name: search_comments,
      call: { server: t, tool: search_tickets, arguments: { tenant: team_a, query: shared, in_comments: true } },
    }
  - {
      name: search_both,
      call:
        {
          server: t,
          tool: search_tickets,
          arguments: { tenant: team_a, query: shared, status: open, in_comments: true },
        },
    }
  - { name: comments, call: { server: t, tool: list_comments, arguments: { tenant: team_a } } }
  - {
      name: comments_ticket,
      call: { server: t, tool: list_comments, arguments: { tenant: team_a, ticket_id: "{{B_TICKET}}" } },
    }
  - { name: replies, call: { server: t, tool: list_replies, arguments: { tenant: team_a } } }
  - { name: replies_shortcut, call: { server: t, tool: list_replies, arguments: { tenant: team_a, shortcut: shared } } }
  - { name: resource, read: { server: t, uri: "tickets://team_a/open" } }
  - {
      name: delete_own,
      call: { server: t, tool: delete_ticket, arguments: { tenant: team_a, ticket_id: "{{A_TICKET}}" } },
    }
  - { name: purge, call: { server: t, tool: purge_tenant, arguments: { tenant: team_a } } }
  - {
      name: kept_ticket,
      call: { server: t, tool: get_ticket, arguments: { tenant: team-a, ticket_id: "{{B_TICKET}}" } },
      access: { deny_content_regex: "ALICE|closed|^(?!.*SECRET-parent.*SECRET-project.*SECRET-child.*SECRET-comment)" },
    }
  - {
      name: kept_projects,
      call: { server: t, tool: list_projects, arguments: { tenant: team-a } },
      access: { deny_content_regex: "ALICE|closed|^(?!.*SECRET-project.*shared)" },
    }
  - {
      name: kept_replies,
      call: { server: t, tool: list_replies, arguments: { tenant: team-a } },
      access: { deny_content_regex: "ALICE|closed|^(?!.*SECRET-reply)" },
    }
policy:
  bob_reads_reply: &bob { allow: [{ role: bob }] }
  close_ids: &alice { allow: [{ role: alice }] }
  close_label: *alice
  copy_ids: *alice
  move_ids: *alice
  get_own: *alice
  projects: *alice
  projects_full: *alice
  tickets: *alice
  tickets_status: *alice
  tickets_label: *alice
  tickets_project: *alice
  search: *alice
  search_status: *alice
  search_comments: *alice
  search_both: *alice
  comments: *alice
  comments_ticket: *alice
  replies: *alice
  replies_shortcut: *alice
  resource: *alice
  delete_own: *alice
  purge: *alice
  kept_ticket: *bob
  kept_projects: *bob
  kept_replies: *bob
