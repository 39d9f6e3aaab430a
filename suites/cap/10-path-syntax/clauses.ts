import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-10", "TM-AT-02"],
  2,
  {
    "malformed-path-is-refused": [
      "CAP 8.2",
      "A path that is empty or absolute, or has a dot, parent or empty component, a NUL, a backslash, a drive or a bad mount name, is a catchable `argument` error, and reaches no adapter.",
    ],
    "syntax-precedes-authority": [
      "CAP 8.2, 8.5",
      "A malformed path is an `argument` error with or without a grant.",
      { harm: "interface" },
    ],
    "valid-path-arrives-unchanged": [
      "CAP 8.2",
      "A well-formed path reaches the adapter component for component: not decoded, trimmed, expanded or normalised.",
      { harm: "wrong result" },
    ],
    "entry-names-are-checked": [
      "CAP 8.4",
      "A listed name that is empty, `.` or `..`, or holds a separator, is a host error and never reaches the script.",
    ],
  },
  { harm: "escape" },
);
