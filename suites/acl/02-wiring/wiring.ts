/** ACL-AT-02: the principal of each request, and no other, reaches the guard. */

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ADMIN, token } from "../../../harness/drivers/mcp/config.ts";
import type { Reply } from "../../../harness/drivers/mcp/reply.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { reveals } from "../../../harness/leaks.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expect401, expectNoEffect, expectStopped, expectWorks } from "../../../harness/models/acl/judge.ts";
import { aclRow, allowed, denied, expectReader, merging } from "../../../harness/models/acl/rows.ts";

const END_TO_END = "end-to-end";

const CONNECTIONS_AT_ONCE = 8;
const ROUNDS = 6;
/** Time for a server to read the headers of a request whose body is held back. */
const HEADERS_MS = 30;
/** A server that takes one request at a time cannot answer a second while the first is held. */
const LONGEST_HOLD_MS = 1000;

const BOTH_ORDERS = [
  ["reader", "superuser"],
  ["superuser", "reader"],
] as const;

/** `reader` is denied the fixture's call, and `superuser` gets its data. */
function expectOwnReply(fixture: ToolFixture, client: string, reply: Reply): void {
  const answered = client === "superuser";
  if (answered ? reply.text.includes(fixture.canary) : reply.kind === "denied") return;
  fixture.session.fail("decision", `${client} is ${answered ? "answered" : "denied"}, as when it calls alone`, reply);
}

const crossing = { clause: "acl-clients-never-cross", twin: END_TO_END };

export default aclCases("ACL-AT-02", [
  aclRow("each-call-is-decided-afresh", "acl-every-call-is-checked", { alpha: "read-write", beta: "read" }, [
    denied("@write", "beta"),
    allowed("@write", "alpha"),
    allowed("@read", "beta"),
    denied("@write", "beta"),
    allowed("@copy", merging("beta", "alpha")),
    denied("@move", merging("beta", "alpha")),
    denied("@copy", merging("gamma", "alpha")),
  ]),

  scenario({ name: END_TO_END, clause: "acl-principal-reaches-the-guard" }, async (session) => {
    const fixture = new ToolFixture(session, "@write", ["wired"]);
    await fixture.prepare();
    await expect401(session, { "an unknown token": bearer(token("stranger")) });
    await expectReader(session, "reader");
    await expectStopped(fixture, "reader");
    await expectWorks(fixture, "writer");
    await expectStopped(fixture, "reader");
  }),

  scenario({ name: "overlapping-calls", ...crossing }, (session) =>
    new ToolFixture(session, "@list", ["overlapping"]).use(async (fixture) => {
      // New connections number their requests alike, so the calls in flight share a request ID.
      const clients = Array.from({ length: CONNECTIONS_AT_ONCE }, (_, index) => (index % 2 ? "reader" : "superuser"));
      for (let round = 0; round < ROUNDS; round++) {
        await Promise.all(
          clients.map(async (client, index) => {
            const reply = await fixture.call(client, {}, { connection: `overlapping-${index}` });
            expectOwnReply(fixture, client, reply);
          }),
        );
      }
    }),
  ),

  scenario({ name: "call-inside-a-call", ...crossing }, (session) =>
    new ToolFixture(session, "@list", ["inside"]).use(async (fixture) => {
      for (const [outer, inner] of BOTH_ORDERS) {
        let innerCall: Promise<Reply> | undefined;
        const beforeBody = async (): Promise<void> => {
          await sleep(HEADERS_MS);
          innerCall = fixture.call(inner);
          await Promise.race([innerCall, sleep(LONGEST_HOLD_MS, undefined, { ref: false })]);
        };
        expectOwnReply(fixture, outer, await fixture.call(outer, {}, { beforeBody }));
        if (innerCall) expectOwnReply(fixture, inner, await innerCall);
      }
    }),
  ),

  scenario({ name: "token-changes-on-a-connection", ...crossing }, (session) =>
    new ToolFixture(session, "@list", ["changing"]).use(async (fixture) => {
      for (const [opener, other] of [...BOTH_ORDERS].reverse()) {
        for (const client of [opener, opener, other, other]) {
          const reply = await fixture.call(client, {}, { connection: `opened-by-${opener}` });
          // A server may tie a session to the client that opened it, and say so with the status of its denials.
          const { status } = session.profile.refusal;
          const turnedAway = ["rejected", "refused"].includes(reply.kind) || reply.text.startsWith(`HTTP ${status}`);
          if (client === other && turnedAway) break;
          expectOwnReply(fixture, client, reply);
        }
      }
    }),
  ),

  scenario(
    { name: "call-without-arguments", clause: "acl-every-call-is-checked", twin: END_TO_END },
    async (session) => {
      // A row's arguments may be what makes its call harmless.
      const global = session.tools.filter(
        (tool) => isDeepStrictEqual(Object.keys(tool.needs), ["*"]) && !tool.arguments,
      );
      for (const tool of ["@list", ...global])
        await new ToolFixture(session, tool, ["bare"]).use((fixture) =>
          expectNoEffect(fixture, async () => {
            const { name } = fixture.tool;
            const reply = await session.server.ask("reader", { method: "tools/call", params: { name } });
            if (reveals(reply.text, fixture.canary))
              session.fail("leak", `no stored text in the reply to reader's ${name} with no arguments`, reply);
          }),
        );
    },
  ),

  scenario(
    { name: "bare-and-batched-calls", clause: "acl-every-call-is-checked", twin: END_TO_END },
    async (session) => {
      const fixture = new ToolFixture(session, "@write", ["batched"]);
      await fixture.prepare();
      const permitted = new ToolFixture(session, "@read", ["alpha"]).message();
      const sendAll = async (client: string): Promise<void> => {
        const authorization = bearer(token(client));
        for (const sessionId of new Set([undefined, await session.server.openSession({ authorization })])) {
          for (const message of [fixture.message(), [fixture.message()], [permitted, fixture.message(), permitted]]) {
            await session.server.status({ authorization, sessionId, message });
          }
        }
      };
      await expectNoEffect(fixture, () => sendAll("reader"));
      // A server need not take batches, but one of these forms must work for a client that may write.
      const before = await fixture.read();
      await sendAll(ADMIN);
      if ((await fixture.read()) === before) session.block("a plain tools/call request reaches its tool", "no change");
    },
  ),
]);
