/** A panic poisons its context however the host lets go of the handle, and whether or not it collects the outcome. */
import type { HostMethod } from "../../../adapter/host.ts";
import { eventsIn } from "../../../fakes/audit.ts";
import { EVERY_GRANT, LOOKUP, MODULE } from "../../../harness/catalog/operations.ts";
import { panicIn } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { CONTEXT, type Session, Stop } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { cases, product, refused } from "../../../harness/rows/index.ts";

const PANICS: [method: HostMethod, script: string][] = [
  ["function.call", "lookup(1)"],
  ["stdout.write", "print(1)"],
  ["resolver.resolve", `import "${MODULE}"`],
];

/** What the host does before the drop, while the sink holds the Terminal. */
const LAST_STEPS: Record<string, (execution: Execution, tickets: Tickets) => Promise<unknown>> = {
  "at once": async () => undefined,
  "after the sink's answer": (_, tickets) => tickets.settle(),
  "after a cancel": (execution) => execution.cancel(),
  "after a pause": (execution) => execution.pause(),
  "after its outcome": (execution, tickets) => execution.finish({ tickets }),
};

async function dropAfterPanic(session: Session, [method, script]: [HostMethod, string], when: string): Promise<void> {
  await session.build({ register: [LOOKUP], audit: {} });
  const run = { script, grant: EVERY_GRANT, inject: panicIn(method), token: "live" } as const;
  const execution = await Execution.start(session, run, { link: false });
  const { host } = session;
  const terminal = (): string | undefined =>
    eventsIn(host.trace, execution.prepared.request.executionId).flatMap(({ event }) =>
      event.name === "Terminal" ? event.outcome : [],
    )[0];
  const tickets = new Tickets(session, (called) => called === "audit.submit" && host.calls(method).length > 0);
  await execution.pollUntil(() => terminal() !== undefined, { tickets });
  host.beforeCall = undefined;
  // Until the Terminal is written, a drop may still make the outcome Cancelled, which poisons nothing.
  const outcomeTold = execution.seen?.ending.kind ?? terminal();
  if (!session.equal("set-up outcome", outcomeTold, "InternalFailure")) throw new Stop("blocked");
  await LAST_STEPS[when]?.(execution, tickets);
  await execution.drop();
  // An engine that still has events to deliver may refuse a start for that reason first.
  const outcome = [refused("ContextPoisoned"), refused("AuditUnavailable")];
  if (!session.expect(await session.run({ script: "print(1)", grant: { stdout: true } }), { outcome })) return;
  session.equal("clear_user_state", (await session.step("clearUserState", { context: CONTEXT })).status, "refused");
}

export default cases("CAP-AT-21", [
  everyCellOnce({ name: "panic-poisons/dropped", clause: "panic-poisons-its-context", phase: 6 }, () =>
    product({ panic: PANICS, when: Object.keys(LAST_STEPS) }).map(
      ({ panic, when }): Cell => [
        `${panic[0]} panics, and the handle is dropped ${when}`,
        (session) => dropAfterPanic(session, panic, when),
      ],
    ),
  ),
]);
