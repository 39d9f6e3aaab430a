/** However a pending call is given up, the stop is that execution's alone. */
import { operationNamed } from "../../../harness/catalog/operations.ts";
import { DEADLINE, GIVING_UP } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { CONTEXT, type Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { cases, completed, product } from "../../../harness/rows/index.ts";
import type { Run } from "../../../harness/rows/schema.ts";

/** A request has only what its stop needs, so that the engine's own defaults stand in for the rest. */
const NEEDS: Record<string, Partial<Run>> = { "a cancel": { token: "live" }, "the deadline": { deadline: DEADLINE } };

async function thenAgain(session: Session, name: string, stop: string): Promise<void> {
  const { call, grant, register, methods } = operationNamed(name);
  await session.build({ manualClock: true, register: register?.map((spec) => ({ ...spec, cooperative: true })) });
  const run: Run = { script: call, grant: { ...grant, cooperative: true } };
  const tickets: Tickets = new Tickets(session, (method) => method === methods[0] && tickets.issued.length === 0);
  const execution = await Execution.start(session, { ...run, ...NEEDS[stop] });
  await execution.reach("HostCallPending");
  await GIVING_UP[stop]?.(execution, session);
  for (const context of [CONTEXT, await session.createContext("context#2")]) {
    const next = await Execution.start(session, run, { context });
    if (!session.expect(await next.finish(), { outcome: completed })) return;
  }
}

export default cases("TM-AT-20", [
  everyCellOnce({ name: "after-giving-up", clause: "history-leaves-only-committed-state", phase: 4 }, () =>
    product({ name: ["lookup", "input", "print", "now", "read_file"], stop: Object.keys(GIVING_UP) }).map(
      ({ name, stop }): Cell => [`${name} pends until ${stop}`, (session) => thenAgain(session, name, stop)],
    ),
  ),
]);
