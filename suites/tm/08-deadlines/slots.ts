/** However an execution ends, or fails to start, its slot goes to the next. */
import { u128 } from "../../../fakes/function.ts";
import { type Ending, endingsWith } from "../../../harness/catalog/endings.ts";
import { CANCEL, DEADLINE, during } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session } from "../../../harness/drivers/embedding/session.ts";
import { TERMINAL } from "../../../harness/models/schedules/tracked.ts";
import { cases, completed } from "../../../harness/rows/index.ts";
import type { Run } from "../../../harness/rows/schema.ts";

const CALLS: Run = { script: "fetch()", grant: { functions: ["fetch"] } };
const PRINTS: Run = { script: "print(1)", grant: { stdout: true } };
const PRINTED = { outcome: completed, stdout: "1\n" };

const ENDINGS: Ending[] = [
  ...endingsWith(CALLS),
  ["a cancel in a call", "Cancelled", { ...CALLS, token: "live", ...during("function.call", CANCEL) }],
];

async function build(session: Session, maxQueued: number): Promise<void> {
  await session.build({ register: [{ name: "fetch" }], manualClock: true, admission: { maxActive: 1, maxQueued } });
  await session.createContext("other");
}

function handedOn([label, kind, run]: Ending): Cell {
  return [
    `after ${label}`,
    async (session) => {
      await build(session, 1);
      const first = await Execution.start(session, run, { link: false, overlapping: true });
      const next = await Execution.start(session, PRINTS, { context: "other", overlapping: true });
      session.host.inject(...(run.inject ?? []));
      session.equal("poll of the second", stateOf(await next.poll()), "AdmissionQueued");
      session.given(await first.finish(), { outcome: { kind } });
      session.check("waker", next.woken, "the second is woken by its admission", "no wake");
      session.equal("poll after the outcome", stateOf(await first.poll()), TERMINAL);
      session.expect(await next.finish(), PRINTED);
      await first.drop();
      await next.drop();
      // Only an InternalFailure poisons its context.
      session.expect(await session.run(PRINTS, kind === "InternalFailure" ? { context: "other" } : {}), PRINTED);
    },
  ];
}

const BAD_REQUESTS = {
  "an execution ID of 0": { executionId: u128(0) },
  "a deadline that has passed": { budget: { deadline: { clock: MANUAL_CLOCK, at: "0" } } },
  "a deadline on another clock": { budget: { deadline: { clock: "foreign", at: `${DEADLINE}` } } },
};

function neverTaken([label, fields]: [string, object]): Cell {
  return [
    `after a start with ${label}`,
    async (session) => {
      await build(session, 0);
      await session.step("setClock", { clock: "foreign", nanos: "0" });
      const prepared = await session.prepare({ script: "1" });
      const bad = await Execution.tryStart(session, { ...prepared, request: { ...prepared.request, ...fields } });
      // Whether it must be refused is another case's business.
      if (bad.started.status === "ok") await bad.drop();
      session.expect(await session.run(PRINTS), PRINTED);
    },
  ];
}

export default cases("TM-AT-08", [
  everyCellOnce({ name: "admission/after-each-outcome", clause: "admission-is-fifo" }, () => ENDINGS.map(handedOn)),
  everyCellOnce({ name: "admission/after-a-refusal", clause: "admission-is-bounded" }, () =>
    Object.entries(BAD_REQUESTS).map(neverTaken),
  ),
]);
