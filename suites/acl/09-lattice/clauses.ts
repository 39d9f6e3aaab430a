import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-09"],
  0,
  {
    "acl-levels-are-ordered": ["ACL 3", "none allows nothing, read allows reading, and read-write allows both."],
    "acl-no-grant-means-none": ["ACL 3, 4.1", "With neither an exact grant nor a wildcard, the level is none."],
    "acl-wildcard-is-the-fallback": [
      "ACL 3",
      "The wildcard grant gives the level of each agent that has no exact one.",
    ],
    "acl-exact-beats-wildcard": ["ACL 3", "An exact grant overrides the wildcard, whether it gives more or less."],
    "acl-names-match-exactly": ["ACL 3", "A pattern is the wildcard or one exact agent ID."],
    "acl-decisions-follow-the-model": [
      "ACL 3, 6",
      "For any grant table and call, the decision is the effective level set against the tool's demands.",
    ],
  },
  { harm: "escape" },
);
