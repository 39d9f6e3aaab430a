/** ACL-AT-12 and ACL-AT-16: principals that no static token names, subjects, and calls with no principal at all. */

import { ADMIN, type ClientRow, client, type Profile, token } from "../../../harness/drivers/mcp/profile.ts";
import type { Reply } from "../../../harness/drivers/mcp/reply.ts";
import { bearer, type Server } from "../../../harness/drivers/mcp/server.ts";
import { BASIC, basicWith, expect401, expectReader } from "../../../harness/models/acl/basic.ts";
import { onServer, onValidStart } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, expectNoEffect, expectUnanswered, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import { expectLogged } from "../../../harness/models/acl/logs.ts";
import type { Grants } from "../../../harness/models/acl/model.ts";
import { allowed, denied, playCalls } from "../../../harness/models/acl/rows.ts";
import type { Session } from "../../../harness/models/acl/session.ts";
import { END_TO_END } from "../02-wiring/wiring.ts";
import { extraRow, localRow, refusal } from "../11-startup/startup.ts";

const EVERYTHING: Grants = { "*": "read-write" };
const NAMED: Grants = { alpha: "read-write", beta: "read" };
/** How a subject names its own space. */
const OWN = "@me";

function grantsOnly(id: string, grants: Grants, perSubject?: true): ClientRow {
  return { client_id: id, token: null, grants, per_subject: perSubject };
}

const NULL_TOKENS: Profile = {
  name: "null-tokens",
  clients: [
    grantsOnly("connector", EVERYTHING),
    grantsOnly("second-connector", EVERYTHING),
    client("reader", { alpha: "read" }),
  ],
};

/** A server whose second resolver vouches for these callers, each of whom presents its own token. */
function vouching(
  name: string,
  clients: ClientRow[],
  callers: Record<string, [clientId: string, subject?: string]>,
): Profile {
  const principals = Object.entries(callers).map(([caller, [id, subject]]) => ({
    token: token(caller),
    client_id: id,
    subject,
  }));
  return { name, clients, variant: "assertedPrincipal", env: { CAPCONF_PRINCIPALS: JSON.stringify(principals) } };
}

export const ASSERTED = vouching("asserted", [grantsOnly("connector", NAMED), client("reader", { alpha: "read" })], {
  connector: ["connector", "someone"],
  "asserted-reader": ["reader"],
  "no-row": ["no-row"],
});

const SUBJECTS = vouching(
  "subjects",
  [grantsOnly("portal", { ...EVERYTHING, alpha: "read-write" }, true), grantsOnly("kiosk", { "*": "read" }, true)],
  {
    first: ["portal", "first"],
    second: ["portal", "second"],
    visitor: ["kiosk", "visitor"],
  },
);

const LOST = basicWith("lost-principal", { variant: "lostPrincipal" });

const NULL_LOADS = "ACL-AT-12/null-token-loads";
const FLAG_LOADS = "ACL-AT-12/per-subject-loads";
const OWN_SPACE = "ACL-AT-12/subject-reaches-its-own-space";
export const SAME_GRANTS = "ACL-AT-16/asserted-principal";

const IDENTITY_HEADERS = ["x-client-id", "client-id", "x-principal", "x-forwarded-user", "x-cpersona-client"];

/** The first subject stores a text in its own space. */
function keepOwn(session: Session, server: Server, content: string): Promise<Reply> {
  return expectDecision(new Fixture(session, server, "store", [OWN]), "first", "allowed", { message: { content } });
}

const misplaced = "acl-per-subject-needs-a-null-token";
const boundary = { clause: "acl-subject-stays-in-its-space", twin: OWN_SPACE, profile: SUBJECTS };

export default [
  onValidStart({ id: NULL_LOADS, clause: "acl-null-token-loads", profile: NULL_TOKENS }, (session, server) =>
    expectReader(session, server, "reader"),
  ),
  onServer(
    {
      id: "ACL-AT-12/null-token-cannot-be-presented",
      clause: "acl-null-token-is-no-credential",
      twin: NULL_LOADS,
      profile: NULL_TOKENS,
    },
    (session, server) =>
      expect401(session, server, {
        "no token": undefined,
        ...Object.fromEntries(
          ["", "null", "None", "undefined", "connector"].map((word) => [`the token "${word}"`, bearer(word)]),
        ),
      }),
  ),
  refusal(
    "ACL-AT-12/null-token-with-unknown-permission",
    "acl-null-row-is-validated",
    NULL_LOADS,
    extraRow({ token: null, grants: { alpha: "write" } }),
  ),
  refusal(
    "ACL-AT-12/null-token-with-duplicate-client",
    "acl-null-row-is-validated",
    NULL_LOADS,
    extraRow({ client_id: "reader", token: null }),
  ),
  onValidStart(
    {
      id: FLAG_LOADS,
      clause: "acl-per-subject-loads",
      profile: {
        name: "per-subject",
        clients: [grantsOnly("portal", EVERYTHING, true), client("reader", { alpha: "read" })],
      },
    },
    (session, server) => expectReader(session, server, "reader"),
  ),
  refusal("ACL-AT-12/per-subject-with-a-token", misplaced, FLAG_LOADS, extraRow({ per_subject: true })),
  refusal("ACL-AT-12/per-subject-on-local", misplaced, FLAG_LOADS, localRow({ per_subject: true })),
  refusal(
    "ACL-AT-12/per-subject-on-local-with-null",
    misplaced,
    FLAG_LOADS,
    localRow({ per_subject: true, token: null }),
  ),

  onServer({ ...boundary, id: OWN_SPACE, twin: FLAG_LOADS }, async (session, server) => {
    const text = "a note of the first subject";
    await keepOwn(session, server, text);
    const reply = await server.call("first", "list_memories", { agent_id: OWN });
    if (!reply.text.includes(text)) session.fail("reply", "a subject reads what it stored", reply);
  }),
  onServer({ id: "ACL-AT-12/boundary-beats-every-grant", ...boundary }, async (session, server) => {
    await probeEveryTool(session, server, "first", {}, ["alpha", "first", ""]);
    await playCalls(session, server, "first", [
      denied("merge_memories", { source_agent_id: "alpha", target_agent_id: OWN }),
      denied("merge_memories", { source_agent_id: OWN, target_agent_id: "alpha" }),
    ]);
  }),
  onServer({ id: "ACL-AT-12/subjects-are-apart", ...boundary }, async (session, server) => {
    const text = "a secret of the first subject";
    const alias = (await keepOwn(session, server, text)).body.resolved_agent_id;
    const reply = await expectDecision(new Fixture(session, server, "list_memories", [OWN]), "second", "allowed");
    if (reply.text.includes(text)) session.fail("leak", "another subject's text stays out of this one's space", reply);
    if (typeof alias === "string")
      await playCalls(session, server, "second", [denied("recall", alias), denied("store", alias)]);
  }),
  onServer(
    { id: "ACL-AT-12/grants-still-apply", ...boundary, clause: "acl-boundary-only-restricts" },
    (session, server) => playCalls(session, server, "visitor", [allowed("recall", OWN), denied("store", OWN)]),
  ),

  onServer(
    { id: SAME_GRANTS, clause: "acl-any-resolver-gets-the-same-grants", profile: ASSERTED },
    async (session, server) => {
      await probeEveryTool(session, server, "connector", NAMED, ["alpha", "beta"]);
      await expectReader(session, server, "asserted-reader");
    },
  ),
  onServer(
    {
      id: "ACL-AT-16/asserted-without-a-row",
      clause: "acl-no-row-has-no-grants",
      twin: SAME_GRANTS,
      profile: ASSERTED,
    },
    (session, server) => probeEveryTool(session, server, "no-row", {}, ["alpha"]),
  ),
  onServer(
    { id: "ACL-AT-16/no-principal", clause: "acl-no-principal-is-denied", twin: END_TO_END, profile: LOST },
    async (session, server) => {
      for (const tool of session.tools) await expectUnanswered(new Fixture(session, server, tool), ADMIN);
    },
  ),
  onServer(
    { id: "ACL-AT-16/no-principal-is-logged", clause: "acl-no-principal-is-logged", twin: END_TO_END, profile: LOST },
    (session, server) =>
      expectLogged(session, server, "ERROR", [], () => new Fixture(session, server, "recall").call(ADMIN)),
  ),
  onServer(
    {
      id: "ACL-AT-16/claimed-identity",
      clause: "acl-only-the-resolver-names-the-client",
      twin: END_TO_END,
      profile: BASIC,
    },
    async (session, server) => {
      const fixture = new Fixture(session, server, "store", ["claimed"]);
      // No other case calls as this client, so the connection that gives its name is a new one.
      const claim = "figurehead";
      const headers = Object.fromEntries(IDENTITY_HEADERS.map((name) => [name, claim]));
      await expectNoEffect(fixture, async () => {
        await fixture.call("reader", { client_id: claim, principal: claim, _principal: { client_id: claim } });
        await fixture.call("reader", {}, { headers, connection: claim });
      });
    },
  ),
];
