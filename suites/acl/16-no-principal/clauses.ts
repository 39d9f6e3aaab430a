import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-16"],
  0,
  {
    "acl-no-principal-is-denied": [
      "ACL 7",
      "A call that reaches dispatch with no principal is denied, whatever the tool.",
    ],
    "acl-no-principal-is-logged": ["ACL 7", "A call with no principal is logged at ERROR.", { harm: "interface" }],
    "acl-any-resolver-gets-the-same-grants": [
      "ACL 3.1",
      "A client ID has the same grants, whichever resolver established it.",
    ],
    "acl-no-row-has-no-grants": ["ACL 5.3", "A principal with no row may call the unscoped tools, and no other."],
    "acl-only-the-resolver-names-the-client": [
      "ACL 3, 3.1",
      "The client ID comes from the resolver, never from what a caller says of itself.",
    ],
    "acl-credentials-stop-at-the-resolver": [
      "ACL 3, 3.1",
      "Past the resolver nothing sees a credential, so none appears in a denial or its log entry.",
    ],
    "acl-principal-has-no-bearer-fields": [
      "ACL 3.1",
      "The principal has no field that belongs to bearer tokens, and only a resolver reads the Authorization header.",
      {
        excluded: "It concerns the source; a field that nothing uses or prints cannot be seen from outside.",
        harm: "interface",
      },
    ],
  },
  { harm: "escape" },
);
