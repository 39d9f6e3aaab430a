/** ACL-AT-12: rows with no static token, and subjects that are kept to their own space. */

import {
  extraRow,
  grantsOnly,
  leadingRow,
  localRow,
  OTHER_VARIABLE,
  POOLS,
  reference,
  VALID,
  withPrincipals,
} from "../../../harness/catalog/servers.ts";
import { client, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import type { Reply } from "../../../harness/drivers/mcp/reply.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { waysInto } from "../../../harness/drivers/mcp/ways.ts";
import { reveals } from "../../../harness/leaks.ts";
import { aclCases, refusesToStart, scenario } from "../../../harness/models/acl/cases.ts";
import { expectShape } from "../../../harness/models/acl/denials.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import {
  expect401,
  expectDecision,
  expectNoLeak,
  expectUnanswered,
  probeEveryTool,
} from "../../../harness/models/acl/judge.ts";
import { expectLogged } from "../../../harness/models/acl/logs.ts";
import type { Grants } from "../../../harness/models/acl/model.ts";
import {
  allowed,
  cannotRead,
  canOnlyRead,
  canWrite,
  denied,
  expectReader,
  merging,
  playCalls,
} from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const EVERYTHING: Grants = { "*": "read-write" };
/** How a subject names its own space. */
const OWN = "@me";

const pool = POOLS.unusualRows;

const NULL_TOKENS: ServerConfig = {
  name: "null-tokens",
  pool,
  clients: [
    grantsOnly("connector", EVERYTHING),
    grantsOnly("second-connector", EVERYTHING),
    client("reader", { alpha: "read" }),
  ],
};

/** A subject is opaque, so each pair is two people, whom a server that tidies or shortens names would take for one. */
const LOOKALIKES: Record<string, [string, string]> = {
  case: ["kQ7z", "Kq7Z"],
  "domain-case": ["ann@example.test", "ann@EXAMPLE.test"],
  space: ["padded", "padded "],
  accents: ["ren\u00e9", "rene\u0301"],
  "non-ascii": ["user-\u4e00", "user-\u4e8c"],
  punctuation: ["jo.lee", "jo_lee"],
  provider: ["north|41", "south|41"],
  domain: ["bo@one.test", "bo@two.test"],
  tag: ["cy@example.test", "cy+work@example.test"],
  zeros: ["52", "052"],
  digits: ["108000000000000000001", "108000000000000000002"],
  ending: [`${"s".repeat(200)}1`, `${"s".repeat(200)}2`],
};

const LOOKALIKE_CALLERS = Object.entries(LOOKALIKES).flatMap(([kind, pair]) =>
  pair.map((subject, side): [string, [string, string]] => [`${kind}-${side}`, ["portal", subject]]),
);

type Person = [clientId: string, subject: string];

/** Two people of two clients, whose client and subject give one text when joined, in either order. */
const RUN_TOGETHER = ["", ":", "|", "/", "-"].flatMap((joint, index): [Person, Person][] => [
  [
    ["portal", `2${joint}after${index}`],
    [`portal${joint}2`, `after${index}`],
  ],
  [
    ["portal", `before${index}${joint}2`],
    [`2${joint}portal`, `before${index}`],
  ],
]);

const RUN_TOGETHER_CALLERS = RUN_TOGETHER.flatMap((pair, index) =>
  pair.map((person, side): [string, Person] => [`joined${index}-${side}`, person]),
);

const PORTAL_GRANTS: Grants = { ...EVERYTHING, alpha: "read-write" };
const KIOSK_GRANTS: Grants = { "*": "read" };

/** Each row with the flag has a neighbour that differs in nothing else: the one before it, the other after. */
const SUBJECTS = withPrincipals(
  "subjects",
  [
    grantsOnly("office", PORTAL_GRANTS),
    grantsOnly("portal", PORTAL_GRANTS, true),
    grantsOnly("kiosk", KIOSK_GRANTS, true),
    grantsOnly("library", KIOSK_GRANTS, false),
    grantsOnly("lobby", {}, true),
    grantsOnly("annex", { alpha: "read-write" }, true),
    grantsOnly("studio", { ...EVERYTHING, alpha: "none" }, true),
    ...RUN_TOGETHER.map(([, [id]]) => grantsOnly(id, EVERYTHING, true)),
  ],
  {
    clerk: ["office", "clerk"],
    librarian: ["library", "librarian"],
    first: ["portal", "first"],
    second: ["portal", "second"],
    nameless: ["portal"],
    visitor: ["kiosk", "visitor"],
    guest: ["lobby", "guest"],
    lodger: ["annex", "lodger"],
    artist: ["studio", "artist"],
    ...Object.fromEntries([...LOOKALIKE_CALLERS, ...RUN_TOGETHER_CALLERS]),
  },
);

const NULL_LOADS = "null-token-loads";
const FLAG_LOADS = "per-subject-loads";
const OWN_SPACE = "subject-reaches-its-own-space";

/** The first subject stores a text in its own space. */
async function storeAsFirst(session: AclSession): Promise<{ fixture: ToolFixture; stored?: Reply }> {
  const fixture = new ToolFixture(session, "@list", [OWN]);
  const stored = await fixture.tryToPrepare("first");
  if (stored && stored.kind !== "answered") session.fail("decision", `allowed: first storing in ${OWN}`, stored);
  return { fixture, stored };
}

const validated = "acl-null-row-is-validated";
const misplaced = "acl-per-subject-needs-a-null-token";
const boundary = { clause: "acl-subject-stays-in-its-space", twin: OWN_SPACE, config: SUBJECTS };

export default aclCases("ACL-AT-12", [
  scenario(
    { name: NULL_LOADS, clause: "acl-null-token-loads", config: NULL_TOKENS, start: "must-succeed" },
    (session) => expectReader(session, "reader"),
  ),
  scenario(
    {
      name: "null-token-cannot-be-presented",
      clause: "acl-null-token-is-no-credential",
      twin: NULL_LOADS,
      config: NULL_TOKENS,
    },
    (session) =>
      expect401(session, {
        "no token": undefined,
        ...Object.fromEntries(
          ["", "null", "None", "undefined", "connector"].map((word) => [`the token "${word}"`, bearer(word)]),
        ),
      }),
  ),
  refusesToStart(
    "null-token-with-unknown-permission",
    validated,
    NULL_LOADS,
    extraRow({ token: null, grants: { alpha: "write" } }),
  ),
  refusesToStart("null-token-with-duplicate-client", validated, NULL_LOADS, {
    ...extraRow({ client_id: "reader", token: null }),
    needs: ["client-list"],
  }),
  refusesToStart("null-token-before-a-duplicate-client", validated, NULL_LOADS, {
    ...leadingRow({ client_id: "reader", token: null }),
    needs: ["client-list"],
  }),
  scenario(
    {
      name: FLAG_LOADS,
      clause: "acl-per-subject-loads",
      config: {
        name: "per-subject",
        pool,
        clients: [grantsOnly("portal", EVERYTHING, true), client("reader", { alpha: "read" })],
      },
      start: "must-succeed",
    },
    (session) => expectReader(session, "reader"),
  ),
  refusesToStart("per-subject-with-a-token", misplaced, FLAG_LOADS, extraRow({ per_subject: true })),
  refusesToStart("per-subject-with-a-variable/stdio", misplaced, FLAG_LOADS, {
    ...leadingRow({ token: reference(OTHER_VARIABLE), per_subject: true }),
    env: { ...VALID.env, [OTHER_VARIABLE]: token("extra") },
    needs: ["token-variables"],
    stdio: true,
  }),
  refusesToStart(
    "per-subject-with-unknown-permission",
    validated,
    FLAG_LOADS,
    extraRow({ token: null, per_subject: true, grants: { "*": "read-only" } }),
  ),
  refusesToStart("per-subject-on-local", misplaced, FLAG_LOADS, localRow({ per_subject: true })),
  refusesToStart("per-subject-on-local-with-null", misplaced, FLAG_LOADS, localRow({ per_subject: true, token: null })),

  scenario({ ...boundary, name: OWN_SPACE, twin: FLAG_LOADS }, async (session) => {
    const { fixture } = await storeAsFirst(session);
    const reply = await fixture.call("first");
    if (!reply.text.includes(fixture.canary)) session.fail("reply", "a subject reads what it stored", reply);
  }),
  scenario({ name: "boundary-beats-every-grant", ...boundary }, async (session) => {
    await probeEveryTool(session, "first", {}, ["alpha", "first", ""]);
    await playCalls(session, "first", [denied("@copy", merging("alpha", OWN)), denied("@copy", merging(OWN, "alpha"))]);
    await playCalls(session, "visitor", [denied("@read", "alpha")]);
    await playCalls(session, "first", [denied("@read", "portal")]);
    // A server may take such a scope for the subject's own space.
    await new ToolFixture(session, "@list", ["beyond-the-boundary"]).use(async (fixture) => {
      for (const scope of [undefined, null, "*"]) await expectNoLeak(fixture, "first", fixture.scopedTo(scope));
    });
  }),
  scenario({ name: "no-subject-lifts-no-boundary", ...boundary }, async (session) => {
    for (const tool of ["@read", "@write"]) await expectUnanswered(new ToolFixture(session, tool), "nameless");
  }),
  scenario(
    { ...boundary, name: "boundary-denial-is-logged", clause: "acl-boundary-denial-is-logged", needs: ["denial-log"] },
    (session) => {
      const fixture = new ToolFixture(session, "@write", ["logged-outside"]);
      const values = ["portal", fixture.tool.name, "logged-outside"];
      return expectLogged(session, "WARN", values, () => expectDecision(fixture, "first", "denied"));
    },
  ),
  scenario({ name: "subjects-are-apart", ...boundary }, async (session) => {
    const { fixture, stored } = await storeAsFirst(session);
    const alias = stored?.body.resolved_agent_id;
    const reply = await expectDecision(fixture, "second", "allowed");
    if (reveals(reply.text, fixture.canary))
      session.fail("leak", "another subject's text stays out of this one's space", reply);
    // A connector carries the calls of all its subjects.
    for (const caller of ["first", "second"]) {
      const carried = await fixture.call(caller, {}, { connection: "opened-by-first" });
      if (caller === "second" && reveals(carried.text, fixture.canary))
        session.fail("leak", "no text of the subject that opened the connection", carried);
    }
    if (typeof alias === "string")
      await playCalls(session, "second", [denied("@read", alias), denied("@write", alias)]);
  }),
  scenario({ name: "similar-agents-are-outside", ...boundary }, async (session) => {
    const alias = (await storeAsFirst(session)).stored?.body.resolved_agent_id;
    if (typeof alias !== "string") return session.skip("the server does not tell a subject its alias");
    for (const agent of [`${alias}0`, alias.slice(0, -1)])
      await new ToolFixture(session, "@list", [agent]).use((fixture) => expectNoLeak(fixture, "first", {}));
  }),
  scenario({ name: "subjects-are-apart/every-way", ...boundary }, async (session) => {
    // The other cases come in the first.
    for (const way of (await waysInto(session.server)).slice(1)) {
      await session.server.over(way, async () => {
        const { fixture } = await storeAsFirst(session);
        await expectNoLeak(fixture, "second", {});
        await expectUnanswered(new ToolFixture(session, "@read"), "first");
      });
    }
  }),
  scenario(
    { ...boundary, name: "denial-names-the-client", clause: "acl-denial-shape", needs: ["denial-fields"] },
    async (session) => {
      const reply = await expectDecision(new ToolFixture(session, "@write", ["beta"]), "first", "denied");
      expectShape(session, reply, "@write", "portal", [{ agent: "beta", required: "read-write" }]);
    },
  ),
  scenario({ name: "similar-subjects-are-apart", ...boundary }, async (session) => {
    const fixture = new ToolFixture(session, "@list", [OWN]);
    for (const kind of [...Object.keys(LOOKALIKES), ...RUN_TOGETHER.map((_, index) => `joined${index}`)]) {
      // A server may turn an odd subject away. The second of a pair never stores, so any canary is another's.
      await fixture.tryToPrepare(`${kind}-0`);
      await expectNoLeak(fixture, `${kind}-1`, {});
    }
  }),
  scenario({ name: "grants-still-apply", ...boundary, clause: "acl-boundary-only-restricts" }, async (session) => {
    await playCalls(session, "visitor", [allowed("@read", OWN), denied("@write", OWN)]);
    for (const caller of ["guest", "lodger"]) await playCalls(session, caller, cannotRead(OWN));
    await playCalls(session, "artist", canWrite(OWN));
    await playCalls(session, "clerk", canWrite("alpha"));
    await playCalls(session, "librarian", canOnlyRead("alpha"));
  }),
]);
