/** A cancel or the deadline comes together with some other end, or reaches several executions at once. */
import { hostError } from "../../../fakes/host.ts";
import { DEADLINE_EXCEEDED, overLimit } from "../../../fakes/stops.ts";
import { FREE } from "../../../harness/catalog/costs.ts";
import { CANCEL, CONTROLLED, EXPIRE, TRIP_AND_AFTER } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { type Ticket, Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { cancelled, cases, completed, deadlineExceeded, lines } from "../../../harness/rows/index.ts";
import type { Trial } from "../../../harness/rows/schema.ts";

type Rival = Partial<Trial> & Pick<NonNullable<Trial["inject"]>[number], "reply">;

/** Each would end the run as BudgetExceeded, in or just after the call of `trip`. */
const BUDGETS: Record<string, Rival> = {
  "a result over the budget": { limits: { HostResponseBytes: 99 } },
  "a result over its cap": {
    register: TRIP_AND_AFTER.map((spec) => ({ ...spec, cost: { ...FREE, maxResultBytes: "99" } })),
  },
  "a string too long": { limits: { SingleStringBytes: 99 } },
  "the adapter's budget stop": { reply: overLimit("HostResponseBytes", "1") },
  "one call too many": { script: lines("trip()", "after()"), limits: { HostCalls: 1 } },
};

const OTHER_ENDS: Record<string, Rival> = {
  "the adapter's deadline stop": { reply: DEADLINE_EXCEEDED },
  "an uncaught host error": { reply: hostError("down") },
  "an error in the next statement": { script: lines("trip()", "1 / 0") },
  "an exit": { script: lines("trip()", "exit(0)") },
};

const STOPS = { cancel: [CANCEL, cancelled], deadline: [EXPIRE, deadlineExceeded] } as const;

function outranking(stop: keyof typeof STOPS, rivals: Record<string, Rival>): Cell[] {
  const [order, outcome] = STOPS[stop];
  return Object.entries(rivals).map(([name, { reply, ...rival }]) => [
    `${stop} and ${name}`,
    {
      ...CONTROLLED,
      register: TRIP_AND_AFTER,
      script: "trip()",
      grant: { functions: ["trip", "after"], exit: true },
      inject: [{ method: "function.call", nth: 1, orders: [order], reply }],
      ...rival,
      expect: { outcome, calls: ["function.call trip"], usage: {} },
    },
  ]);
}

/** Three wait under one token. One of them ends before the cancel, which must still reach the other two. */
async function sharingAToken(session: Session, ending: number): Promise<void> {
  await session.build({ register: [{ name: "fetch", cooperative: true }], admission: { maxActive: 3, maxQueued: 0 } });
  await session.step("createToken", { token: "shared" });
  const tickets = new Tickets(session, (method) => method === "function.call");
  const waiting: Execution[] = [];
  for (const context of ["a", "b", "c"]) {
    await session.createContext(context);
    const prepared = await session.prepare({ script: "fetch()", grant: { functions: ["fetch"] } }, { context });
    prepared.request.token = "shared";
    const execution = await Execution.tryStart(session, prepared, { context, overlapping: true });
    session.need("start", execution.started);
    await execution.reach("HostCallPending");
    waiting.push(execution);
  }
  const [ended] = waiting.splice(ending, 1) as [Execution];
  await tickets.complete(tickets.issued[ending] as Ticket);
  await tickets.wake(tickets.issued[ending] as Ticket);
  session.given(await ended.finish(), { outcome: completed });
  await ended.drop();
  await ended.cancel();
  for (const { name, woken } of waiting) session.check("waker", woken, `${name} is woken by the cancel`, "no wake");
  // Either may be first in line.
  for (const execution of waiting) await execution.poll();
  for (const execution of waiting) session.expect(await execution.finish(), { outcome: cancelled });
}

export default cases("CAP-AT-04", [
  everyCellOnce({ name: "coinciding/with-a-budget", clause: "coinciding-stops" }, () => [
    ...outranking("cancel", BUDGETS),
    ...outranking("deadline", BUDGETS),
  ]),
  everyCellOnce({ name: "coinciding/with-another-end", clause: "cancel-stops-the-run" }, () =>
    outranking("cancel", OTHER_ENDS),
  ),
  everyCellOnce({ name: "coinciding/under-one-token", clause: "cancel-from-any-state" }, () =>
    [0, 1, 2].map((ending) => [`execution ${ending + 1} ends first`, (session) => sharingAToken(session, ending)]),
  ),
]);
