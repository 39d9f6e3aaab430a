import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-01"],
  0,
  {
    "acl-token-names-its-client": ["ACL 3.1, 5.1", "A bearer token resolves to the one client whose token it equals."],
    "acl-token-may-be-a-variable": [
      "ACL 4",
      "A token written as a reference to a variable stands for that variable's value.",
      { harm: "wrong result" },
    ],
    "acl-unknown-token-gets-401": [
      "ACL 5.1, 5.3",
      "A request with no token, or one that no client has, gets HTTP 401.",
    ],
    "acl-constant-time-comparison": [
      "ACL 5.1",
      "The token is compared with every entry in constant time, with no early exit and no look-up by key.",
      { excluded: "The difference is nanoseconds, which a check across a socket cannot tell from noise." },
    ],
  },
  { harm: "escape" },
);
