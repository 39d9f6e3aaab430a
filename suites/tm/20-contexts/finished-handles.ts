/** A host keeps a handle past its outcome, and uses or drops it when the context has moved on. */
import { DEADLINE, GIVING_UP, panicIn } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import { expectPoisoned } from "../../../harness/drivers/embedding/poison.ts";
import { CONTEXT, type Session, Stop } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { streamOf } from "../../../harness/models/audit/audited.ts";
import { cancelled, cases, completed, internalFailure, lines } from "../../../harness/rows/index.ts";
import type { OutcomePattern, Run } from "../../../harness/rows/schema.ts";

const GRANT = { functions: ["fetch"] };

/** How the first execution ends. The last gives up a call, whose answer comes late too. */
const ENDINGS: Record<string, [last: string, kind: OutcomePattern["kind"]]> = {
  completes: ["", "Completed"],
  fails: ["1 / 0", "RuntimeError"],
  "passes its deadline": ["fetch()", "DeadlineExceeded"],
};

interface Scene {
  session: Session;
  first: Execution;
  tickets: Tickets;
  /** What the first execution left in `count`. */
  count: number;
  /** Everything that a host can still do to the first execution. `between` follows each step. */
  useLate(between?: (step: string) => Promise<void>): Promise<void>;
}

async function finishFirst(session: Session, ending: string, audited: boolean): Promise<Scene> {
  const [last, kind] = ENDINGS[ending] as (typeof ENDINGS)[string];
  await session.build({
    register: [{ name: "fetch", cooperative: true }],
    admission: { maxActive: 1, maxQueued: 2 },
    manualClock: true,
    audit: audited ? {} : undefined,
  });
  session.given(await session.run({ script: "let count = 0" }), { outcome: completed });
  const tickets = new Tickets(session, (method) => method === "function.call");
  const run: Run = { script: lines("count = 1", last), grant: GRANT, deadline: DEADLINE, token: "live" };
  const first = await Execution.start(session, run);
  if (kind === "DeadlineExceeded") {
    await first.reach("HostCallPending");
    await GIVING_UP["the deadline"]?.(first, session);
  }
  session.given(await first.finish(), { outcome: { kind } });
  const givenUp = tickets.open;
  const steps: Record<string, () => Promise<unknown>> = {
    poll: () => first.poll(),
    pause: () => first.pause(),
    resume: () => first.resume(),
    async answer() {
      for (const ticket of givenUp) await tickets.complete(ticket).then(() => tickets.wake(ticket));
    },
    drop: () => first.drop(),
  };
  const useLate: Scene["useLate"] = async (between) => {
    for (const [name, step] of Object.entries(steps)) await step().then(() => between?.(name));
  };
  return { session, first, tickets, count: kind === "Completed" ? 1 : 0, useLate };
}

async function expectCount(session: Session, count: number): Promise<void> {
  const seen = await session.run({ script: "print(count)", grant: { stdout: true } });
  session.expect(seen, { outcome: completed, stdout: `${count}\n` });
}

/** It has the first one's token, context and slot, and waits for the host. */
async function startSecond(session: Session, first: Execution): Promise<Execution> {
  const prepared = await session.prepare({ script: lines("count = count + 10", "fetch()"), grant: GRANT });
  prepared.request.token = first.prepared.request.token;
  const second = await Execution.tryStart(session, prepared, { overlapping: true });
  session.need("start", second.started);
  await second.reach("HostCallPending");
  return second;
}

const MOMENTS: Record<string, (scene: Scene) => Promise<void>> = {
  async "while the next waits"({ session, first, tickets, count, useLate }) {
    const second = await startSecond(session, first);
    const context = await session.createContext("other");
    const queued = await Execution.start(session, { script: "1" }, { context, overlapping: true });
    const rival = await session.prepare({ script: "1" });
    await useLate(async (step) => {
      const states = {
        start: (await Execution.tryStart(session, rival)).started.status,
        clear: (await session.step("clearUserState", { context: CONTEXT })).status,
        second: stateOf(await second.poll()),
        third: stateOf(await queued.poll()),
      };
      const expected = { start: "refused", clear: "refused", second: "HostCallPending", third: "AdmissionQueued" };
      if (!session.equal(`after the late ${step}`, states, expected)) throw new Stop("fail");
    });
    await tickets.settle();
    session.expect(await second.finish(), { outcome: completed });
    session.expect(await queued.finish(), { outcome: completed });
    await expectCount(session, count + 10);
  },
  async "before the next is cancelled"({ session, first, count, useLate }) {
    const second = await startSecond(session, first);
    await useLate();
    await second.poll();
    await second.cancel();
    session.check("the cancel", second.woken, "a wake", "none");
    session.expect(await second.finish(), { outcome: cancelled });
    await expectCount(session, count);
  },
  async "after the next commits"({ session, useLate }) {
    session.given(await session.run({ script: "count = 10" }), { outcome: completed });
    await useLate();
    await expectCount(session, 10);
  },
  async "after the next panics"({ session, useLate }) {
    session.host.beforeCall = undefined;
    const seen = await session.run({ script: "fetch()", grant: GRANT, inject: panicIn("function.call") });
    session.given(seen, { outcome: internalFailure });
    await useLate();
    await expectPoisoned(session);
  },
};

/** Each moment follows one execution that commits, or one that does not, or both where that could matter. */
const PAIRS: [ending: string, moment: string][] = [
  ["completes", "while the next waits"],
  ["passes its deadline", "while the next waits"],
  ["completes", "before the next is cancelled"],
  ["fails", "after the next commits"],
  ["completes", "after the next panics"],
];

async function staysSilent(session: Session, ending: string): Promise<void> {
  const { first, useLate } = await finishFirst(session, ending, true);
  const eventCount = (): number => streamOf(session, first.prepared, 0).events.length;
  // The last events of a stopped execution may wait for the engine's next piece of work.
  await session.run({ script: "1" });
  const before = streamOf(session, first.prepared, 0).events;
  await useLate();
  await session.run({ script: "1" });
  if (before.at(-1)?.event.name === "Terminal")
    session.equal("audit: events of the first", eventCount(), before.length);
}

const clause = "finished-handle-touches-no-other";

export default cases("TM-AT-20", [
  everyCellOnce({ name: "finished-handle/used-late", clause }, () =>
    PAIRS.map(
      ([ending, when]): Cell => [
        `the first ${ending}, and is used ${when}`,
        async (session) => MOMENTS[when]?.(await finishFirst(session, ending, false)),
      ],
    ),
  ),
  everyCellOnce({ name: "finished-handle/adds-no-event", clause, phase: 6 }, () =>
    ["completes", "passes its deadline"].map(
      (ending): Cell => [`the first ${ending}`, (session) => staysSilent(session, ending)],
    ),
  ),
]);
