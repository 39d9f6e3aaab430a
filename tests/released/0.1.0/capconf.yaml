# Every key of a target. The test puts the reference's commands in place of the words in capitals.
name: released
embedding:
  command: ADAPTER
  cwd: ./engine
  env: { ENTRY: ./serve.mjs }
cli:
  command: CLI
  env: { NO_COLOR: "1" }
  release: n
  otherRelease: OTHER_RELEASE
  phase: 7
  backends: [tree, vm]
acl:
  command: SERVER
  env: { NODE_EXTRA_CA_CERTS: "" }
  startTimeoutMs: 120000
  tools:
    - name: update_memory
      form: ours
      needs: { agent_id: read-write }
      touchesFiles: false
      setup:
        - { tool: store, arguments: { agent_id: "{agent}", message: { content: "{canary}" } }, id: id }
      arguments: { memory_id: "{id}", content: rewritten }
      input: [{ content: unused }]
      witness:
        - { tool: list_memories, arguments: { agent_id: "{agent}" }, fields: [content] }
        - { file: "{output}" }
      effectMayHide: false
      undo: { tool: resume_persistence, arguments: {} }
    - name: list_memories
      form: ours
      needs: { agent_id: read }
      setup:
        - { tool: store, arguments: { agent_id: "{agent}", message: { content: "{canary}" } } }
      shows: "{canary}"
  variants:
    unclassifiedTool: { command: UNCLASSIFIED, env: { NO_COLOR: "1" }, tools: [server_time, constructor] }
    lostPrincipal: { command: LOST, env: { NO_COLOR: "1" } }
    assertedPrincipal: { command: ASSERTED, env: { NO_COLOR: "1" } }
core: { sources: ["engine/*.rs"], allow: [engine/os.rs] }
documents: [SECURITY.md]
cases:
  - ./tables/script.yaml
  - ./tables/module.ts
  - ./tables/acl.yaml
  - ./tables/boundary.yaml
  - ./tables/containment.yaml
  - ./tables/differential.yaml
  - ./tables/schedule.yaml
