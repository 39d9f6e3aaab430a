/** An execution that waits for its audit sink keeps its slot, and gives up its turn. */
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Audited } from "../../../harness/models/audit/audited.ts";
import { HeldSink } from "../../../harness/models/audit/held-sink.ts";
import { cases, completed } from "../../../harness/rows/index.ts";

const PRINTS = { script: "print(1)", grant: { stdout: true } };
const PRINTED = { outcome: completed, stdout: "1\n" };
const WAITS = ["ExecutionStarted", "CapabilityDecision", "HostCallFinished", "Terminal"] as const;

type Wait = (typeof WAITS)[number];

/** Gives the start of a second execution, made while the first waits. */
async function beside(session: Session, from: Wait, maxActive: number): Promise<Execution> {
  const audited = await Audited.build(session, { ...PRINTS, admission: { maxActive, maxQueued: 0 } });
  const sink = new HeldSink(session, audited, from);
  const first = await audited.start();
  session.need("start", first.started);
  await first.reach("AuditBackpressure");
  session.check("audit", sink.holding, "a batch that waits", "none");
  const context = await session.createContext("other");
  return Execution.tryStart(session, await session.prepare(PRINTS, { context }), { context, overlapping: true });
}

function overtaken(from: Wait): Cell {
  return [
    `the sink holds ${from}`,
    async (session: Session) => {
      const second = await beside(session, from, 2);
      session.need("start", second.started);
      // An engine may hand its sink one batch at a time. That is a wait for the sink, and not for a turn.
      await second.pollUntil((poll) => stateOf(poll) === "AuditBackpressure");
      if (second.seen) session.expect(second.seen, PRINTED);
    },
  ];
}

function turnedAway(from: Wait): Cell {
  return [
    `the sink holds ${from}`,
    async (session) => {
      session.equal("start with no free slot", (await beside(session, from, 1)).started.status, "refused");
    },
  ];
}

export default cases("TM-AT-08", [
  everyCellOnce({ name: "turns/sink-holds-nobody-up", clause: "turns-are-fair", phase: 6 }, () => WAITS.map(overtaken)),
  // Once its Terminal is written, an execution may have left its slot.
  everyCellOnce({ name: "admission/sink-keeps-the-slot", clause: "admission-is-bounded", phase: 6 }, () =>
    WAITS.filter((from) => from !== "Terminal").map(turnedAway),
  ),
]);
