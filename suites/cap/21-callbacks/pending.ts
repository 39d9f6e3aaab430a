/** One call to a cooperative adapter that answers later. `tickets.ts` has the orders in which things can happen. */

import type { HostMethod, HostResult } from "../../../adapter/host.ts";
import { hostError } from "../../../fakes/host.ts";
import { CANCELLED, DEADLINE_EXCEEDED } from "../../../fakes/stops.ts";
import { toValue } from "../../../fakes/values.ts";
import { HOST_CALLS, type Operation } from "../../../harness/catalog/operations.ts";
import { CONTROLLED, DEADLINE, setClock } from "../../../harness/catalog/stops.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { type Ticket, Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, cancelled, completed, deadlineExceeded } from "../../../harness/rows/outcomes.ts";
import type { Expectation, Limits } from "../../../harness/rows/schema.ts";
import { attempt } from "../../../harness/rows/script.ts";

const COOPERATIVE_FETCH = [{ name: "fetch", cooperative: true }];

/** The same result, effects and accounts as when the adapter answers at once. */
async function asIfReady(session: Session, operation: Operation, method: HostMethod): Promise<void> {
  const { statement, stdout, calls, files } = operation;
  await session.build({ register: operation.register?.map((spec) => ({ ...spec, cooperative: true })) });
  const run = { script: statement, grant: { ...operation.grant, stdout: true, cooperative: true } };
  const expectation = { outcome: completed, stdout, calls, files };
  const ready = await (await Execution.start(session, run)).finish();
  session.given(ready, expectation);

  const tickets: Tickets = new Tickets(session, (called) => called === method && tickets.issued.length === 0);
  const execution = await Execution.start(session, run);
  await execution.reach("HostCallPending");
  await execution.poll();
  await tickets.settle();
  const seen = await execution.finish();
  session.expect(seen, { ...expectation, usage: ready.usage?.committed ?? {} });
  const count = ({ calls }: typeof seen): number => calls.filter((call) => call.method === method).length;
  session.equal(`calls of ${method}`, count(seen), count(ready));
}

async function answeredLate(
  session: Session,
  result: HostResult<unknown>,
  expect: Expectation,
  limits?: Limits,
): Promise<void> {
  await session.build({ register: COOPERATIVE_FETCH });
  const tickets = new Tickets(session, (method) => method === "function.call");
  const grant = { functions: ["fetch"], stdout: true };
  const execution = await Execution.start(session, { script: attempt("print(fetch())"), grant, limits });
  await execution.reach("HostCallPending");
  const ticket = tickets.issued[0] as Ticket;
  await tickets.complete(ticket, result);
  await tickets.wake(ticket);
  session.expect(await execution.finish(), { calls: ["function.call"], usage: {}, ...expect });
}

async function pendingImport(session: Session): Promise<void> {
  await session.build();
  const tickets = new Tickets(session, (method) => method === "resolver.resolve");
  const grant = { modules: { "@lib/a": 'import "@lib/b"', "@lib/b": "print(1)" }, stdout: true, cooperative: true };
  const execution = await Execution.start(session, { script: 'import "@lib/a"', grant }, { link: false });
  await execution.reach("HostCallPending");
  await execution.poll();
  const calls = ["resolver.resolve @lib/a", "resolver.resolve @lib/b"];
  session.expect(await execution.finish({ tickets }), { outcome: completed, stdout: "1\n", calls });
}

const LATE: Record<string, [HostResult<unknown>, Expectation, Limits?]> = {
  error: [hostError("down"), { outcome: completed, stdout: "host\n" }],
  cancelled: [CANCELLED, { outcome: cancelled }],
  deadline: [DEADLINE_EXCEEDED, { outcome: deadlineExceeded }],
  "too-large": [
    { status: "ok", value: toValue("x".repeat(101)) },
    { outcome: budgetExceeded("HostResponseBytes") },
    { HostResponseBytes: 100 },
  ],
};

export default cases("CAP-AT-21", [
  // An open file is no adapter that a host registers, so it has no cooperative form.
  ...HOST_CALLS.filter(({ method }) => !method.startsWith("file.")).map(({ name, operation, method }) => ({
    name: `pending/${name}`,
    clause: "pending-call-is-made-once",
    play: (session: Session) => asIfReady(session, operation, method),
  })),
  { name: "pending/import", clause: "pending-call-is-made-once", play: pendingImport },
  ...Object.entries(LATE).map(([name, [result, expect, limits]]) => ({
    name: `pending/${name}`,
    clause: "late-result-is-judged-alike",
    play: (session: Session) => answeredLate(session, result, expect, limits),
  })),
  {
    name: "pending/under-run",
    clause: "pending-call-is-made-once",
    ...CONTROLLED,
    register: COOPERATIVE_FETCH,
    script: "fetch()",
    grant: { functions: ["fetch"] },
    // No answer ever comes, but each look at the clock brings the deadline nearer.
    inject: [
      { method: "function.call", reply: { status: "pending", ticket: "ticket" } },
      { method: "function.call", nth: 1, orders: [setClock(DEADLINE - 30, 1)] },
    ],
    expect: { outcome: deadlineExceeded, calls: ["function.call"] },
  },
]);
