/** Each poll has its own `max_fuel`, whatever the poll before it was given and however that one ended. */
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { block, cases, completed, type EngineSetup, lines, type Run } from "../../../harness/rows/index.ts";

const [SMALL, LARGE] = [40, 400];
/** No single charge of these scripts is larger. */
const LARGEST_CHARGE = 16;

const LOOP = lines("let n = 0", block("while n < 150", "n = n + 1"));
const FETCHING: Run = { script: lines("fetch()", LOOP), grant: { functions: ["fetch"] } };

/** Leaves the execution with the whole loop still ahead, or most of it, after polls of `size`. */
type Interruption = (session: Session, size: number) => Promise<Execution>;

async function started(session: Session, run: Run, setup: EngineSetup = {}): Promise<Execution> {
  await session.build({ register: [{ name: "fetch", cooperative: true }], ...setup });
  return Execution.start(session, run, { overlapping: true });
}

async function exhausted(session: Session, maxFuel: number): Promise<Execution> {
  const execution = await started(session, { script: LOOP });
  await execution.reach("SliceFuelExhausted", { maxFuel });
  return execution;
}

async function pending(session: Session, maxFuel: number): Promise<Execution> {
  const execution = await started(session, FETCHING);
  const tickets = new Tickets(session, (method) => method === "function.call");
  await execution.reach("HostCallPending", { maxFuel });
  await execution.poll(maxFuel);
  await tickets.settle();
  return execution;
}

function thenPaused(interruption: Interruption): Interruption {
  return async (session: Session, size) => {
    const execution = await interruption(session, size);
    session.need("pause", await execution.pause());
    await execution.poll(size);
    session.need("resume", await execution.resume());
    return execution;
  };
}

async function queued(session: Session, maxFuel: number): Promise<Execution> {
  const ahead = await started(session, { script: "1" }, { admission: { maxActive: 1, maxQueued: 1 } });
  const context = await session.createContext("other");
  const execution = await Execution.start(session, { script: LOOP }, { context, overlapping: true });
  await execution.reach("AdmissionQueued", { maxFuel });
  await ahead.drop();
  return execution;
}

/** The sink pends on the first batch that follows the host call. */
async function heldByTheSink(session: Session, maxFuel: number): Promise<Execution> {
  const execution = await started(session, FETCHING, { audit: {} });
  const tickets: Tickets = new Tickets(
    session,
    (method) =>
      method === "audit.submit" && tickets.issued.length === 0 && session.host.calls("function.call").length > 0,
  );
  await execution.reach("AuditBackpressure", { maxFuel });
  await tickets.settle();
  return execution;
}

function uneven(label: string, interruption: Interruption, before: number, after: number): Cell {
  return [
    `polls of ${before}, ${label}, then polls of ${after}`,
    async (session) => {
      const execution = await interruption(session, before);
      const slices: number[] = [];
      for (let count = 0; count < 4 && !execution.seen; count++) {
        const fuel = execution.fuel;
        const state = stateOf(await execution.poll(after));
        // The first fuel that an execution reports may hold what linking cost.
        if (fuel > 0 && (state === "SliceFuelExhausted" || execution.fuel - fuel > after))
          slices.push(execution.fuel - fuel);
      }
      const holds = slices.every((fuel) => fuel <= after && fuel >= after - LARGEST_CHARGE);
      session.check("slices", holds, `${after - LARGEST_CHARGE} to ${after} fuel each`, slices.join(", "));
      session.expect(await execution.finish(), { outcome: completed });
    },
  ];
}

function bothWays(interruptions: Record<string, Interruption>): Cell[] {
  return Object.entries(interruptions).flatMap(([label, interruption]) => [
    uneven(label, interruption, LARGE, SMALL),
    uneven(label, interruption, SMALL, LARGE),
  ]);
}

/** The default slice holds the whole loop. */
async function defaultAfterSmall(session: Session): Promise<void> {
  const execution = await exhausted(session, SMALL);
  const poll = await execution.pollUntil((each) => stateOf(each) === "SliceFuelExhausted");
  session.equal("polls that name no max_fuel", stateOf(poll), "Completed");
}

const common = { clause: "slice-bounds-a-poll", backends: "none" } as const;

export default cases("TM-AT-05", [
  everyCell({ ...common, name: "slices/uneven" }, () => [
    [`polls of ${SMALL}, then the default`, defaultAfterSmall],
    ...bothWays({
      "a slice that runs out": exhausted,
      "a pause": thenPaused(exhausted),
      "a call that pends": pending,
      "a call that pends and a pause": thenPaused(pending),
      "a wait for a slot": queued,
    }),
  ]),
  everyCell({ ...common, name: "slices/uneven-with-a-sink", phase: 6 }, () =>
    bothWays({ "a wait for the sink": heldByTheSink }),
  ),
]);
