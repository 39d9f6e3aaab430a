import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-05"],
  0,
  {
    "acl-read-tools-need-read": [
      "ACL 6",
      "The reading tools, and the health checks without fix, need read on agent_id.",
    ],
    "acl-write-tools-need-read-write": [
      "ACL 6",
      "The tools that change an agent's data or calibration need read-write on agent_id.",
    ],
    "acl-fix-needs-read-write": ["ACL 6", "check_health and deep_check need read-write when fix is true."],
    "acl-file-tools-need-read-write": ["ACL 6", "Export needs read-write on agent_id, and import on target_agent_id."],
    "acl-merge-checks-both-sides": [
      "ACL 6",
      "A merge needs read-write on its target, and on its source read to copy or read-write to move.",
    ],
    "acl-global-tools-need-every-agent": [
      "ACL 6",
      "Pausing and resuming persistence need read-write on every agent, with or without a session key.",
    ],
    "acl-status-tools-need-no-grant": [
      "ACL 6",
      "Any authenticated principal may call the three status tools.",
      { harm: "wrong result" },
    ],
    "acl-status-tools-hold-no-agent-data": [
      "ACL 6",
      "The tools that need no grant show no agent's data, in any state of the server.",
    ],
    "acl-no-name-demands-every-agent": [
      "ACL 6",
      "A scope argument that is absent, empty or the wildcard demands every agent.",
    ],
    "acl-non-string-demands-every-agent": ["ACL 6", "A scope argument that is not a string demands every agent."],
    "acl-guard-and-handler-agree": [
      "ACL 6",
      "The guard reads an argument that raises the demand just as the handler does.",
    ],
    "acl-denied-call-does-nothing": [
      "ACL 5.2",
      "A denied call never reaches its handler: it changes nothing and shows nothing.",
    ],
    "acl-call-stays-in-its-scope": [
      "ACL 1, 2",
      "A call allowed on one agent reaches no other agent's data, whatever else the client sends.",
    ],
  },
  { harm: "escape" },
);
