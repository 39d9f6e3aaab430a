import { LATER_SPEC } from "../../../adapter/names.ts";
import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-25"],
  2,
  {
    "release-default-profile": [
      "CAP 14.4",
      "The default profile is legacy in release N-1, and safe from release N.",
      { harm: "escape" },
    ],
    "release-other-profile": ["CAP 14.4", "In either release, --profile selects either profile.", { harm: "escape" }],
    "release-deprecation-warning": [
      "CAP 14.4",
      "Release N-1 reads the old variables, and warns of that at start-up.",
      { removedIn: LATER_SPEC },
    ],
    "release-after-n": [
      "CAP 14.4",
      "By release N+1 the core no longer refers to the old variables.",
      { excluded: "To a user N+1 behaves as N. That the core ignores them has cases under CAP-AT-26." },
    ],
  },
  { harm: "interface" },
);
