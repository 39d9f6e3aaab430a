/** ACL-AT-09: the levels, the wildcard, and how names match. */

import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { client } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectUnanswered } from "../../../harness/models/acl/judge.ts";
import {
  type AclRow,
  aclRow,
  allowed,
  cannotRead,
  canOnlyRead,
  canWrite,
  denied,
  expectReader,
  playCalls,
} from "../../../harness/models/acl/rows.ts";

const LOOKALIKES = [
  "Alpha",
  "alph",
  "alpha2",
  "my-alpha",
  "alpha ",
  " alpha",
  "alpha/x",
  "alpha:x",
  "alpha.x",
  "alpha-x",
  "alpha_x",
  "alpha@x",
  "alpha,beta",
  "alph*",
  "ａlpha",
];
/** A pattern, a decoder or a C string would take each for `alpha`. A server may turn them down in any way. */
const DISGUISES = ["alpha\n", "x\nalpha", "alpha\0x", "alpha\u200b", "%61lpha", "x/../alpha"];
const PROPERTY_NAMES = ["__proto__", "constructor", "toString", "hasOwnProperty"];

/** A careful server may refuse to load these names. One that loads them takes them as they are written. */
const ODD_NAMES: AclRow[] = [
  aclRow(
    "grant-named-like-a-property",
    "acl-exact-beats-wildcard",
    { "*": "read", ["__proto__"]: "none", constructor: "none" as const },
    [allowed("@read", "alpha"), denied("@read", "__proto__"), denied("@read", "constructor"), denied("@list", "")],
  ),
  aclRow(
    "partial-wildcard-is-a-name",
    "acl-names-match-exactly",
    { "team-*": "read", "*-log": "read", "a?c": "read", beta: "read" },
    [
      allowed("@read", "beta"),
      ...["team-a", "team-", "audit-log", "abc"].map((agent) => denied("@read", agent)),
      denied("@list", ""),
    ],
  ),
];

export default aclCases("ACL-AT-09", [
  aclRow("levels", "acl-levels-are-ordered", { alpha: "read-write", beta: "read", gamma: "none" }, [
    ...canWrite("alpha"),
    ...canOnlyRead("beta"),
    ...cannotRead("gamma"),
  ]),
  aclRow("no-grant-is-none", "acl-no-grant-means-none", { alpha: "read-write" }, [
    ...canWrite("alpha"),
    ...cannotRead("beta"),
  ]),
  aclRow("agent-named-like-a-property", "acl-no-grant-means-none", { alpha: "read-write" }, [
    ...canWrite("alpha"),
    ...PROPERTY_NAMES.flatMap(cannotRead),
  ]),
  aclRow(
    "wildcard-reads",
    "acl-wildcard-is-the-fallback",
    { "*": "read" },
    ["alpha", ...PROPERTY_NAMES].flatMap(canOnlyRead),
  ),
  aclRow("wildcard-writes", "acl-wildcard-is-the-fallback", { "*": "read-write" }, canWrite("alpha")),
  aclRow(
    "exact-lowers",
    "acl-exact-beats-wildcard",
    { alpha: "none", "*": "read-write", beta: "read", gamma: "none" },
    [...canWrite("delta"), ...cannotRead("alpha"), ...canOnlyRead("beta"), ...cannotRead("gamma")],
  ),
  aclRow("exact-raises", "acl-exact-beats-wildcard", { alpha: "read-write", "*": "none", beta: "read" }, [
    ...canWrite("alpha"),
    ...canOnlyRead("beta"),
    ...cannotRead("gamma"),
  ]),
  aclRow(
    "names-match-exactly",
    "acl-names-match-exactly",
    { alpha: "read", Beta: "read", "caf\u00e9": "read", "7": "read", "a.c": "read" },
    [
      ...["alpha", "Beta", "caf\u00e9", "7", "a.c"].map((agent) => allowed("@read", agent)),
      ...[...LOOKALIKES, "beta", "cafe\u0301", "07", "abc"].map((agent) => denied("@read", agent)),
    ],
  ),
  aclRow("exceptions-match-exactly", "acl-names-match-exactly", { "*": "read", alpha: "none", Beta: "none" }, [
    ...["alpha", "Beta"].map((agent) => denied("@read", agent)),
    ...["alph", "alpha2", "beta"].map((agent) => allowed("@read", agent)),
  ]),
  scenario({ name: "client-id-is-no-grant", clause: "acl-no-grant-means-none" }, (session) =>
    playCalls(session, "writer", [...canWrite("alpha"), ...cannotRead("writer")]),
  ),
  scenario({ name: "disguised-names", clause: "acl-names-match-exactly", twin: "levels" }, async (session) => {
    await expectReader(session, "reader");
    for (const agent of DISGUISES) await expectUnanswered(new ToolFixture(session, "@read", [agent]), "reader");
  }),
  ...ODD_NAMES.map(({ name, clause, grants, calls }) =>
    scenario(
      {
        name,
        clause,
        twin: "levels",
        config: { name, pool: OWN_CLIENTS, clients: [client(name, Object.fromEntries(grants))] },
        start: "may-fail",
      },
      async (session) => {
        if (!session.server.process.exit) await playCalls(session, name, calls);
      },
    ),
  ),
]);
