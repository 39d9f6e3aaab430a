/** The stream of an execution that is paused, stopped or both, in each state in which it rests. */
import type { HostMethod } from "../../../adapter/host.ts";
import { DEADLINE } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { Audited, type Subject } from "../../../harness/models/audit/audited.ts";
import { eventsNamed, variantOf } from "../../../harness/models/audit/checker/stream.ts";
import { block, cancelled, cases, completed, deadlineExceeded, lines, product } from "../../../harness/rows/index.ts";
import { QUIET } from "./outcomes.ts";

const SUBJECT: Subject = {
  script: lines('import "m"', "input()", block("for i in range(0, 8)", "i")),
  grant: { modules: { m: "1" }, stdin: "", cooperative: true },
  admission: { maxActive: 1, maxQueued: 1 },
  manualClock: true,
  deadline: DEADLINE,
  token: "live",
  polled: "unlinked",
};

/** What the last poll answered, and the call that pends. */
const STATES: Record<string, [polledTo?: string, pends?: HostMethod]> = {
  "before its first poll": [],
  "in the queue": ["AdmissionQueued"],
  "waiting for a module": ["HostCallPending", "resolver.resolve"],
  "waiting for a line": ["HostCallPending", "stdin.readLine"],
  "between two slices": ["SliceFuelExhausted"],
};

interface Resting {
  audited: Audited;
  execution: Execution;
  /** Removes whatever it waits for. */
  clearTheWay(): Promise<void>;
}

async function rest(session: Session, state: string): Promise<Resting> {
  const [polledTo, pends] = STATES[state] ?? [];
  await session.build({ ...SUBJECT, audit: {} });
  const startAhead = async (): Promise<Execution> =>
    Execution.start(session, { script: "1" }, { context: await session.createContext("ahead"), overlapping: true });
  const ahead = polledTo === "AdmissionQueued" ? await startAhead() : undefined;
  const audited = await Audited.prepare(session, SUBJECT);
  const tickets = new Tickets(session, (method) => method === pends);
  const execution = await audited.start();
  session.need("start", execution.started);
  if (polledTo) await execution.reach(polledTo, { maxFuel: pends ? undefined : 16 });
  session.host.beforeCall = undefined;
  const clearTheWay = async (): Promise<void> => {
    await ahead?.drop();
    await tickets.settle();
  };
  return { audited, execution, clearTheWay };
}

async function pausedAndResumed(session: Session, state: string): Promise<void> {
  const { audited, execution, clearTheWay } = await rest(session, state);
  const paused = await execution.pause();
  // An engine may refuse to pause one that has no slot.
  if (paused.status !== "ok" && state === "in the queue") return;
  session.need("pause", paused);
  await clearTheWay();
  session.need("resume", await execution.resume());
  const stream = await audited.endsAs(completed);
  for (const name of ["Yielded", "Resumed"] as const) {
    const reasons = eventsNamed(stream, name).map(({ event }) => variantOf(event.reason));
    session.check(`audit: ${name}`, reasons.includes("HostPaused"), "one for HostPaused", reasons.join(", ") || "none");
  }
}

const STOPS = product({ state: Object.keys(STATES), pauses: [false, true], stop: ["cancel", "deadline", "drop"] });

async function stopped(session: Session, { state, pauses, stop }: (typeof STOPS)[number]): Promise<void> {
  const { audited, execution, clearTheWay } = await rest(session, state);
  const isPaused = pauses && (await execution.pause()).status === "ok";
  if (stop === "drop") {
    await execution.drop();
    await clearTheWay();
    // The events of a dropped execution may wait for the engine's next piece of work.
    await session.run({ script: "1" });
    const neverBegan = state === "before its first poll" || state === "in the queue";
    if (!neverBegan || audited.stream().events.length > 0) audited.check();
    return;
  }
  if (stop === "cancel") await execution.cancel();
  else await session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${DEADLINE}` });
  if ((await execution.poll()).status !== "finished") {
    // It may need a turn, or a resume, to meet the stop.
    await clearTheWay();
    if (isPaused) await execution.resume();
    // The resume may have met the stop, and ended it.
    if ((await execution.poll()).status === "refused") return;
  }
  await audited.endsAs(stop === "cancel" ? cancelled : deadlineExceeded);
}

export default cases("CAP-AT-30", [
  everyCellOnce({ name: "resting/paused", clause: "audit-records-pauses", twin: QUIET }, () =>
    Object.keys(STATES).map((state): Cell => [state, (session) => pausedAndResumed(session, state)]),
  ),
  everyCellOnce({ name: "resting/stopped", clause: "audit-ends-with-terminal", twin: QUIET }, () =>
    STOPS.map(
      (way): Cell => [`${way.stop} ${way.state}${way.pauses ? ", paused" : ""}`, (session) => stopped(session, way)],
    ),
  ),
]);
