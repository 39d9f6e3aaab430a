/** Two engines in one process: each keeps its own slots, turns, clock and sink, whichever was built last. */
import { FakeAuditSink } from "../../../fakes/audit.ts";
import { u128 } from "../../../fakes/function.ts";
import { CONTROLLED, DEADLINE, during, EXPIRE } from "../../../harness/catalog/stops.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Audited } from "../../../harness/models/audit/audited.ts";
import { cases, completed, deadlineExceeded, lines } from "../../../harness/rows/index.ts";

const OTHER = "other";
const PRINTS = { script: "print(1)", grant: { stdout: true } };

async function ownSlots(session: Session): Promise<void> {
  await session.build({ admission: { maxActive: 1, maxQueued: 1 } });
  session.need("buildEngine", await session.tryBuild({ admission: { maxActive: 3, maxQueued: 0 } }, { engine: OTHER }));
  await session.createContext(OTHER, OTHER);
  session.need(
    "compile",
    await session.step("compile", { script: OTHER, engine: OTHER, sourceId: "main", source: "1" }),
  );
  const [program, request] = [{ script: OTHER }, { executionId: u128(1) }];
  // It is never polled, so it would hold up whoever shared its line.
  session.need(
    "start",
    await session.step("start", { execution: OTHER, engine: OTHER, context: OTHER, program, request }),
  );

  const first = await Execution.start(session, PRINTS, { overlapping: true });
  const second = await Execution.start(session, PRINTS, {
    context: await session.createContext("second"),
    overlapping: true,
  });
  if (!session.equal("poll beyond the engine's own limit", stateOf(await second.poll()), "AdmissionQueued")) return;
  for (const each of [first, second]) session.expect(await each.finish(), { outcome: completed, stdout: "1\n" });
  for (const each of [first, second]) await each.drop();
  session.expect(await session.run(PRINTS), { outcome: completed, stdout: "1\n" });
}

async function ownClock(session: Session): Promise<void> {
  await session.build(CONTROLLED);
  await session.step("setClock", { clock: OTHER, nanos: `${2 * DEADLINE}` });
  session.need("buildEngine", await session.tryBuild({}, { engine: OTHER, clock: OTHER }));
  const run = {
    ...PRINTS,
    script: lines("input()", "print(1)"),
    grant: { stdin: "", stdout: true },
    deadline: DEADLINE,
  };
  session.expect(await session.run(run), { outcome: completed, stdout: "1\n" });
  const late = await session.run({ ...run, ...during("stdin.readLine", EXPIRE) });
  session.expect(late, { outcome: deadlineExceeded, stdout: "" });
}

async function ownSink(session: Session): Promise<void> {
  const audited = await Audited.build(session, PRINTS);
  session.host.add(OTHER, new FakeAuditSink());
  session.need("buildEngine", await session.tryBuild({ audit: {} }, { engine: OTHER, audit: { sink: OTHER } }));
  await audited.endsAs(completed);
  const strays = session.host.calls("audit.submit").filter(({ params }) => params.target === OTHER);
  session.equal("batches given to the other engine's sink", strays.length, 0);
}

export default cases("TM-AT-20", [
  { name: "two-engines/slots", clause: "engines-keep-their-own-limits", backends: "none", play: ownSlots },
  { name: "two-engines/clocks", clause: "engines-keep-their-own-clock", backends: "none", play: ownClock },
  { name: "two-engines/sinks", clause: "history-spoils-no-audit-stream", backends: "none", play: ownSink },
]);
