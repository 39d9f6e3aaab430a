# The caller over stdio.
roles: [user]
modules:
  mcp:
    servers:
      [{ name: t, command: ["${PYTHON}", "${SERVER}", --policy, policy.json], env: { TICKETS_DB: "${TICKETS_DB}" } }]
subjects: [{ name: console }]
resources:
  - { name: own, call: { server: t, tool: list_tickets, arguments: { tenant: team_a } } }
  - { name: other, call: { server: t, tool: list_tickets, arguments: { tenant: team-a } } }
policy:
  own: { allow: [{ role: user }] }
