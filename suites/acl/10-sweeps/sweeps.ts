/** ACL-AT-10: a call on all agents gets the least that the client has on any. */
import { aclCases } from "../../../harness/models/acl/cases.ts";
import { aclRow, allowed, denied, type RowCall } from "../../../harness/models/acl/rows.ts";

const sweep = (reading: typeof allowed, writing: typeof allowed): RowCall[] => [
  reading("@list", ""),
  writing("@sweep", ""),
  writing("@global"),
];
const sweepsOnlyToRead = sweep(allowed, denied);
const cannotSweep = sweep(denied, denied);

const minimum = "acl-sweep-takes-the-minimum";
const named = "acl-named-grants-never-sweep";

export default aclCases("ACL-AT-10", [
  aclRow("wildcard-writes", minimum, { "*": "read-write", alpha: "read-write" }, sweep(allowed, allowed)),
  ...[
    aclRow("wildcard-reads", minimum, { "*": "read", alpha: "read-write" }, sweepsOnlyToRead),
    aclRow("wildcard-none", minimum, { "*": "none", alpha: "read-write" }, cannotSweep),
    aclRow("read-exception", minimum, { "*": "read-write", alpha: "read" }, sweepsOnlyToRead),
    ...["first", "middle", "last"].map((place) =>
      aclRow(
        `${place}-exception-is-none`,
        minimum,
        { first: "read", "*": "read-write", middle: "read", last: "read", [place]: "none" },
        cannotSweep,
      ),
    ),
    aclRow(
      "named-grants-do-not-add-up",
      named,
      { alpha: "read-write", beta: "read-write", gamma: "read-write" },
      cannotSweep,
    ),
    aclRow("only-grant-is-no-default", named, { alpha: "read-write" }, [
      allowed("@write", "alpha"),
      ...["@read", "@list", "@write", "@sweep"].map((role) => denied(role)),
    ]),
    aclRow("no-grants", named, {}, cannotSweep),
  ].map((row) => ({ ...row, twin: "wildcard-writes" })),
]);
