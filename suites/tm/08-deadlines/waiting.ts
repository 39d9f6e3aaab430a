/** Time spent waiting counts against a deadline, whether the host gave it or it is the default. */
import { setClock, TRIP_AND_AFTER } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { block, cases, completed, deadlineExceeded, lines, product, type Run } from "../../../harness/rows/index.ts";

const DEFAULT_DEADLINE = 30_000_000_000;
const SCRIPT = lines("input()", block("for turn in range(0, 20)", "turn"), "trip()", "after()");

interface Wait {
  start(): Promise<Execution>;
  /** Lets two thirds of the time go by. */
  pass(): Promise<unknown>;
}

const WAITS: Record<string, (session: Session, wait: Wait) => Promise<Execution>> = {
  async "before its first poll"(_, { start, pass }) {
    const execution = await start();
    await pass();
    return execution;
  },
  async "between two slices"(_, { start, pass }) {
    const execution = await start();
    await execution.reach("SliceFuelExhausted", { maxFuel: 32 });
    await pass();
    return execution;
  },
  async "while paused"(session: Session, { start, pass }) {
    const execution = await start();
    await execution.reach("SliceFuelExhausted", { maxFuel: 32 });
    session.need("pause", await execution.pause());
    await pass();
    session.need("resume", await execution.resume());
    return execution;
  },
  async "for a ticket"(session: Session, { start, pass }) {
    const tickets = new Tickets(session, (method) => method === "stdin.readLine");
    const execution = await start();
    await execution.reach("HostCallPending");
    await pass();
    await tickets.settle();
    return execution;
  },
  async "in the queue"(session: Session, { start, pass }) {
    const context = await session.createContext("ahead");
    const ahead = await Execution.start(session, { script: "let x = 1" }, { context, overlapping: true });
    const execution = await start();
    await execution.reach("AdmissionQueued");
    await pass();
    await ahead.finish();
    return execution;
  },
};

const WAYS = product({
  wait: Object.keys(WAITS),
  deadline: [undefined, DEFAULT_DEADLINE],
  link: [true, false],
  nanos: [DEFAULT_DEADLINE - 1, DEFAULT_DEADLINE],
});

async function waited(session: Session, { wait, deadline, link, nanos }: (typeof WAYS)[number]): Promise<void> {
  await session.build({ manualClock: true, register: TRIP_AND_AFTER, admission: { maxActive: 1, maxQueued: 1 } });
  const run: Run = {
    script: SCRIPT,
    grant: { functions: ["trip", "after"], stdin: "line\n", cooperative: wait === "for a ticket" },
    inject: [{ method: "function.call", target: "trip", orders: [setClock(nanos)] }],
    deadline,
  };
  const execution = await (WAITS[wait] as (typeof WAITS)[string])(session, {
    start: () => Execution.start(session, run, { link, overlapping: true }),
    pass: () => session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${(2 * DEFAULT_DEADLINE) / 3}` }),
  });
  session.expect(
    await execution.finish(),
    nanos < DEFAULT_DEADLINE ? { outcome: completed } : { outcome: deadlineExceeded, never: ["function.call after"] },
  );
}

export default cases("TM-AT-08", [
  everyCellOnce({ name: "waiting-counts", clause: ["deadline-boundary", "default-deadline"], phase: 4 }, () =>
    WAYS.map((way): Cell => {
      const deadline = way.deadline ? "its own deadline" : "the default deadline";
      const label = `${way.link ? "linked" : "unlinked"}, with ${deadline}, waiting ${way.wait}, until ${way.nanos} ns`;
      return [label, (session) => waited(session, way)];
    }),
  ),
]);
