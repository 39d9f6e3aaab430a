/** ACL-AT-02: the principal of each request, and no other, reaches the guard. */
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, token } from "../../../harness/drivers/mcp/profile.ts";
import type { Reply } from "../../../harness/drivers/mcp/reply.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { BASIC, expect401, expectReader } from "../../../harness/models/acl/basic.ts";
import { onServer } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectNoEffect, expectStopped, expectWorks } from "../../../harness/models/acl/judge.ts";
import type { Session } from "../../../harness/models/acl/session.ts";

export const END_TO_END = "ACL-AT-02/end-to-end";

const CONNECTIONS_AT_ONCE = 8;
const ROUNDS = 6;
/** Time for a server to read the headers of a request whose body is held back. */
const HEADERS_MS = 30;
/** A server that takes one request at a time cannot answer a second while the first is held. */
const LONGEST_HOLD_MS = 1000;

/** `reader` is denied the fixture's call, and `superuser` gets its data. */
function expectOwnReply(session: Session, fixture: Fixture, client: string, reply: Reply): void {
  const own = client === "superuser" ? reply.text.includes(fixture.canary) : reply.kind === "denied";
  if (!own)
    session.fail(
      "decision",
      `${client} is ${client === "superuser" ? "answered" : "denied"}, as when it calls alone`,
      reply,
    );
}

const crossing = { clause: "acl-clients-never-cross", twin: END_TO_END, profile: BASIC };

export default [
  onServer({ id: END_TO_END, clause: "acl-principal-reaches-the-guard", profile: BASIC }, async (session, server) => {
    const fixture = new Fixture(session, server, "update_profile", ["alpha"]);
    await expect401(session, server, { "an unknown token": bearer(token("stranger")) });
    await expectReader(session, server, "reader");
    await expectStopped(fixture, "reader");
    await expectWorks(fixture, "writer");
    await expectStopped(fixture, "reader", { profile: "text that a denied call wrote" });
  }),

  onServer({ id: "ACL-AT-02/overlapping-calls", ...crossing }, (session, server) =>
    new Fixture(session, server, "list_memories", ["overlapping"]).use(async (fixture) => {
      // New connections number their requests alike, so the calls in flight share a request ID.
      const clients = Array.from({ length: CONNECTIONS_AT_ONCE }, (_, index) => (index % 2 ? "reader" : "superuser"));
      for (let round = 0; round < ROUNDS; round++) {
        await Promise.all(
          clients.map(async (client, index) => {
            expectOwnReply(
              session,
              fixture,
              client,
              await fixture.call(client, {}, { connection: `overlapping-${index}` }),
            );
          }),
        );
      }
    }),
  ),

  onServer({ id: "ACL-AT-02/call-inside-a-call", ...crossing }, (session, server) =>
    new Fixture(session, server, "list_memories", ["inside"]).use(async (fixture) => {
      for (const [outer, inner] of [
        ["reader", "superuser"],
        ["superuser", "reader"],
      ] as const) {
        let innerCall: Promise<Reply> | undefined;
        const beforeBody = async (): Promise<void> => {
          await sleep(HEADERS_MS);
          innerCall = fixture.call(inner);
          await Promise.race([innerCall, sleep(LONGEST_HOLD_MS, undefined, { ref: false })]);
        };
        expectOwnReply(session, fixture, outer, await fixture.call(outer, {}, { beforeBody }));
        if (innerCall) expectOwnReply(session, fixture, inner, await innerCall);
      }
    }),
  ),

  onServer({ id: "ACL-AT-02/token-changes-on-a-connection", ...crossing }, (session, server) =>
    new Fixture(session, server, "list_memories", ["changing"]).use(async (fixture) => {
      for (const [opener, other] of [
        ["superuser", "reader"],
        ["reader", "superuser"],
      ] as const) {
        for (const client of [opener, opener, other, other]) {
          const reply = await fixture.call(client, {}, { connection: `opened-by-${opener}` });
          // A server may tie a session to the client that opened it.
          if (client === other && ["rejected", "refused"].includes(reply.kind)) break;
          expectOwnReply(session, fixture, client, reply);
        }
      }
    }),
  ),

  onServer(
    { id: "ACL-AT-02/bare-and-batched-calls", clause: "acl-every-call-is-checked", twin: END_TO_END, profile: BASIC },
    async (session, server) => {
      const fixture = new Fixture(session, server, "store", ["batched"]);
      const permitted = new Fixture(session, server, "recall", ["alpha"]).message();
      const sendAll = async (client: string): Promise<void> => {
        const authorization = bearer(token(client));
        for (const sessionId of new Set([undefined, await server.openSession({ authorization })])) {
          for (const message of [fixture.message(), [fixture.message()], [permitted, fixture.message(), permitted]]) {
            await server.status({ authorization, sessionId, message });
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
];
