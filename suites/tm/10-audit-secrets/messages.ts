/** Terminal names an error by its code. The text that the host is given in the outcome stays out of it. */
import { hostError } from "../../../fakes/host.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Audited, type Subject } from "../../../harness/models/audit/audited.ts";
import { eventsNamed } from "../../../harness/models/audit/checker/stream.ts";
import { cases } from "../../../harness/rows/index.ts";
import { QUIET } from "../../twins.ts";

function importing(source: string, inject?: Subject["inject"]): Subject {
  return { script: 'import "m"', grant: { modules: { m: source } }, polled: "unlinked", inject };
}

const FAILURE = hostError("unavailable", "the store is out of reach");

const FAILING: Record<string, Subject> = {
  "a module that does not lex": importing('let text = "open'),
  "a module that does not parse": importing("let = 1"),
  "a module that fails": importing("1 / 0"),
  "a resolver that fails": importing("1", [{ method: "resolver.resolve", reply: FAILURE }]),
  "a source that fails": importing("1", [{ method: "source.readChunk", reply: FAILURE }]),
  "a resolver that panics": importing("1", [
    { method: "resolver.resolve", orders: [{ order: "panic", message: "x" }] },
  ]),
  "a denied call": { script: "now()" },
};

/** A message that is one ASCII word could as well be a code or a message ID. */
const PROSE = /[^!-~]/;

function messagesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "safeMessage" && typeof inner === "string" && PROSE.test(inner) ? [inner] : messagesIn(inner),
  );
}

async function expectNoMessage(session: Session, subject: Subject): Promise<void> {
  const audited = await Audited.build(session, subject);
  const { reply } = await audited.finish();
  const told = JSON.stringify(eventsNamed(audited.stream(), "Terminal").map(({ event }) => event.error));
  for (const message of messagesIn(reply)) {
    session.check("Terminal's error", !told.includes(JSON.stringify(message).slice(1, -1)), "no message text", told);
  }
}

export default cases("TM-AT-10", [
  everyCellOnce({ name: "audit/error/message-of-the-outcome", clause: "audit-omits-error-text", twin: QUIET }, () =>
    Object.entries(FAILING).map(([label, subject]): Cell => [label, (session) => expectNoMessage(session, subject)]),
  ),
]);
