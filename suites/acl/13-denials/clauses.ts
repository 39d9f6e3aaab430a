import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-13"],
  0,
  {
    "acl-denial-shape": [
      "ACL 5.3",
      "A denial is a tool result with ok: false, error: permission_denied, tool, agent_id, required and client_id.",
    ],
    "acl-detail-names-other-causes": [
      "ACL 5.3",
      "A denial adds detail for an unclassified tool, a non-string or missing scope, and a client with no row.",
    ],
    "acl-plain-denial-has-no-detail": ["ACL 5.3", "A denial for too low a level on a named agent has no detail."],
    "acl-no-row-is-named-first": [
      "ACL 5.3",
      "A client with no row is told so, and is not merely advised to send a scope.",
    ],
    "acl-denial-is-logged": ["ACL 5.3", "Each denial is logged at WARNING with the same fields."],
  },
  { harm: "interface" },
);
