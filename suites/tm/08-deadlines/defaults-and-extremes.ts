/** The queue of an engine that was given no limits, and slices too large to run out. */
import { u128 } from "../../../fakes/function.ts";
import { U64_MAX } from "../../../harness/catalog/limits.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { block, cases } from "../../../harness/rows/index.ts";

const DEFAULT_QUEUE = 256;
const MOST_ACTIVE = 64;

/** However many are active, the last 256 that were accepted wait. */
async function defaultQueue(session: Session): Promise<void> {
  await session.build({ manualClock: true });
  const { linked, link } = await session.prepare({ script: "1" });
  if (link) session.need("link", link);
  const accepted: string[] = [];
  let answer = "ok";
  while (answer === "ok" && accepted.length <= MOST_ACTIVE + DEFAULT_QUEUE) {
    const execution = `waiting#${accepted.length}`;
    const context = await session.createContext(`context#${accepted.length}`);
    const request = { executionId: u128(accepted.length + 1) };
    const started = await session.step("start", { execution, engine: ENGINE, context, program: { linked }, request });
    answer = started.status === "ok" ? "ok" : started.error.kind;
    if (answer === "ok") accepted.push(execution);
  }
  if (!session.equal(`start after ${accepted.length} others`, answer, "Backpressure")) return;
  const [lastActive, firstQueued] = [accepted.at(-DEFAULT_QUEUE - 1), accepted.at(-DEFAULT_QUEUE)];
  const waits = async (execution: string): Promise<boolean> =>
    stateOf(await session.step("poll", { execution })) === "AdmissionQueued";
  const holds = lastActive && firstQueued && (await waits(firstQueued)) && !(await waits(lastActive));
  session.check("default queue", Boolean(holds), `${DEFAULT_QUEUE} places`, `another number, of ${accepted.length}`);
}

const HUGE_SLICES = [`${2n ** 32n}`, `${2n ** 63n}`, `${U64_MAX}`];
const MOST_POLLS = 50;

/** The first slice is small, so that some fuel is spent when the huge one is added to it. */
async function hugeSlices(session: Session): Promise<void> {
  await session.build();
  for (const maxFuel of HUGE_SLICES) {
    const execution = await Execution.start(session, { script: block("for i in range(0, 30)", "i") });
    await execution.reach("SliceFuelExhausted", { maxFuel: 32 });
    let state = "ExplicitYield";
    for (let polls = 0; polls < MOST_POLLS && ["ExplicitYield", "SchedulerPreempted"].includes(state); polls++) {
      state = stateOf(await session.step("poll", { execution: execution.name, maxFuel }));
    }
    if (!session.equal(`poll with max_fuel ${maxFuel}`, state, "Completed")) return;
    await execution.drop();
  }
}

export default cases("TM-AT-08", [
  { name: "admission/default-queue", clause: "admission-is-bounded", backends: "none", play: defaultQueue },
  { name: "huge-slices", clause: "slice-bounds-a-poll", backends: "none", play: hugeSlices },
]);
