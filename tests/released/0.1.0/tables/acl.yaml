kind: acl
requirement: ACL-AT-10
rows:
  - name: prod-stays-closed
    clause: acl-sweep-takes-the-minimum
    grants: [["*", read-write], [prod, none]]
    calls:
      - { tool: store, arguments: { agent_id: staging }, expect: allowed }
      - { tool: check_health+fix, arguments: { agent_id: "" }, expect: denied }
