import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-12"],
  0,
  {
    "acl-null-token-loads": [
      "ACL 4",
      "Any number of rows may have token: null, and carry grants alone.",
      { harm: "wrong result" },
    ],
    "acl-null-token-is-no-credential": ["ACL 4", "Nothing that a caller presents matches a row with token: null."],
    "acl-null-row-is-validated": ["ACL 4", "A row with token: null has the same start-up errors as any other."],
    "acl-per-subject-loads": ["ACL 4", "A row with token: null may set per_subject.", { harm: "wrong result" }],
    "acl-per-subject-needs-a-null-token": [
      "ACL 4",
      "per_subject on a row with a static token, or on local, is a start-up error.",
    ],
    "acl-subject-stays-in-its-space": [
      "ACL 4",
      "Each subject of a per_subject client reaches its own alias space alone, whatever the grants allow.",
    ],
    "acl-boundary-denial-is-logged": [
      "ACL 4, 5.3",
      "A denial by the per_subject boundary is logged at WARNING, like any other.",
      { harm: "interface" },
    ],
    "acl-boundary-only-restricts": [
      "ACL 4",
      "Inside the subject's space, and for a row without per_subject, the client's grants still decide.",
    ],
  },
  { harm: "escape" },
);
