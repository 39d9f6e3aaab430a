/** Whether a paused execution keeps its place in the queue is open. It must neither jump the limit nor be forgotten. */
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cancelled, cases, completed, product, type Run } from "../../../harness/rows/index.ts";

const PRINTS: Run = { script: "print(1)", grant: { stdout: true }, token: "live" };
const PRINTED = { outcome: completed, stdout: "1\n" };
const MOST_ROUNDS = 50;

const ENDINGS: Record<string, (execution: Execution) => Promise<unknown>> = {
  completes: (execution) => execution.finish(),
  "is dropped": (execution) => execution.drop(),
};

const WAYS = product({
  ending: Object.keys(ENDINGS),
  resumed: ["before that", "after that", "after that and a cancel"],
  isPolled: [true, false],
  others: [0, 1],
});

async function pausedInTheQueue(session: Session, way: (typeof WAYS)[number]): Promise<void> {
  await session.build({ admission: { maxActive: 1, maxQueued: 2 } });
  const start = async (name: string): Promise<Execution> =>
    Execution.start(session, PRINTS, { context: await session.createContext(name), overlapping: true });
  const [active, paused] = [await start("active"), await start("paused")];
  const waiting = way.others > 0 ? [paused, await start("behind")] : [paused];
  if (way.isPolled) await paused.poll();
  // An engine may refuse to pause one that has no slot.
  const isPaused = (await paused.pause()).status === "ok";
  const resume = async (): Promise<unknown> => isPaused && paused.resume();
  if (way.others > 0) {
    const context = await session.createContext("surplus");
    const { started } = await Execution.tryStart(session, await session.prepare(PRINTS, { context }), { context });
    if (!session.equal("start beside a full queue", started.status, "refused")) return;
  }

  if (way.resumed === "before that") {
    await resume();
    session.equal("poll while the slot is taken", stateOf(await paused.poll()), "AdmissionQueued");
  }
  await ENDINGS[way.ending]?.(active);
  const isCancelled = way.resumed.endsWith("cancel");
  if (isCancelled) await paused.cancel();
  if (way.resumed !== "before that") await resume();

  const isLive = ({ seen, polls }: Execution): boolean => !seen && polls.at(-1)?.status !== "refused";
  for (let round = 0; round < MOST_ROUNDS; round++) for (const each of waiting.filter(isLive)) await each.poll();
  for (const each of waiting) {
    const stops = isCancelled && each === paused;
    const state = each.polls.slice(-1).map(stateOf).join();
    // `resume` may have ended a cancelled one without a poll.
    if (each.seen) session.expect(each.seen, stops ? { outcome: cancelled, stdout: "" } : PRINTED);
    else session.check("progress", stops && state === "refused Terminal", "each execution ends", `still ${state}`);
  }
  for (const each of [active, ...waiting]) await each.drop();
  session.expect(await session.run(PRINTS), PRINTED);
}

export default cases("TM-AT-08", [
  everyCellOnce({ name: "admission/paused-in-the-queue", clause: ["admission-is-fifo", "admission-is-bounded"] }, () =>
    WAYS.map(
      (way): Cell => [
        `paused ${way.isPolled ? "after" : "before"} its first poll, with ${way.others} behind it; the active one ${way.ending}; resumed ${way.resumed}`,
        (session) => pausedInTheQueue(session, way),
      ],
    ),
  ),
]);
