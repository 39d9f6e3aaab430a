import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-29"],
    2,
    {
      "path-routes-to-its-mount": ["CAP 8.2", "`@NAME/…` goes to that mount, in whatever order the mounts were given."],
      "bare-path-routes-to-default": ["CAP 8.2", "A path with no mount goes to `default`, and to no other."],
      "operations-belong-to-their-mount": ["CAP 8.1", "One mount's operations do not apply to another."],
      "mount-names-are-validated": [
        "CAP 8.1",
        "A mount name is an ASCII letter and up to 31 letters, digits, `_` or `-`.",
        { harm: "interface" },
      ],
      "roots-are-validated": [
        "CAP 8.1",
        "A repeated mount, a mount with no operations, and a policy that is not its adapter's are configuration errors.",
        { harm: "interface" },
      ],
      "shared-policy-id-means-alias": [
        "CAP 8.1",
        "Two mounts share a policy ID only if they share the adapter, the operations and the symlink policy.",
        { harm: "interface" },
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-29", "TM-AT-02"],
    2,
    {
      "mount-names-match-exactly": [
        "CAP 8.2",
        "A mount that is not granted is a `sandbox` error, however near its name is to one that is.",
      ],
    },
    { harm: "escape" },
  ),
].flat();
