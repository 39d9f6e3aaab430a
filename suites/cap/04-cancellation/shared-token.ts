/** A token is the host's, and may cover several requests. However one of them ends, the others go on. */
import { hostError } from "../../../fakes/host.ts";
import { DEADLINE_EXCEEDED, overLimit } from "../../../fakes/stops.ts";
import { type Ending, endingsWith } from "../../../harness/catalog/endings.ts";
import { operationNamed } from "../../../harness/catalog/operations.ts";
import { DEADLINE, GIVING_UP } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { block, cases, completed, type Run } from "../../../harness/rows/index.ts";
import type { EngineSetup } from "../../../harness/rows/schema.ts";

/** Brings a started execution to its outcome. */
type Drive = (execution: Execution, session: Session) => Promise<unknown>;
type DrivenEnding = [...Ending, drive?: Drive];

const CALLS: Run = { script: "lookup(1)", grant: { functions: ["lookup"] } };

function answered(reply: typeof DEADLINE_EXCEEDED): Run {
  return { ...CALLS, inject: [{ method: "function.call", reply }] };
}

const expire = GIVING_UP["the deadline"] as Drive;

/** Dropping a live handle, and an adapter's own Cancelled, are left out: either may be taken for a cancel. */
const AT_ONCE: DrivenEnding[] = [
  ...endingsWith(CALLS),
  ["its completion", "Completed", CALLS],
  ["a host error", "RuntimeError", answered(hostError("down"))],
  ["an adapter's budget", "BudgetExceeded", answered(overLimit("HostResponseBytes", "1"))],
  ["an adapter's deadline", "DeadlineExceeded", answered(DEADLINE_EXCEEDED)],
  ["a deadline before its first poll", "DeadlineExceeded", { script: block("while true"), deadline: DEADLINE }, expire],
];

const WHILE_PENDING: DrivenEnding[] = ["lookup", "input", "print", "now", "read_file"].map((name) => {
  const { call, grant, methods } = operationNamed(name);
  const drive: Drive = async (execution, session) => {
    const tickets: Tickets = new Tickets(session, (method) => method === methods[0] && tickets.issued.length === 0);
    await execution.reach("HostCallPending");
    await expire(execution, session);
  };
  const run: Run = { script: call, grant: { ...grant, cooperative: true }, deadline: DEADLINE };
  return [`a deadline while ${name} pends`, "DeadlineExceeded", run, drive];
});

const AUDITED: DrivenEnding[] = (["HostCallStarted", "HostCallFinished", "Terminal"] as const).map((at) => [
  `the loss of its sink at ${at}`,
  "AuditFailure",
  CALLS,
  async ({ prepared }, { sink }) => {
    sink.fault = { kind: "fails-once", executionId: prepared.request.executionId, at };
  },
]);

async function leavesTheToken(session: Session, [, kind, run, drive]: DrivenEnding, setup: EngineSetup): Promise<void> {
  await session.build({ register: [{ name: "lookup", cooperative: true }], manualClock: true, ...setup });
  const first = await Execution.start(session, { ...run, token: "live" }, { link: false });
  await drive?.(first, session);
  session.given(await first.finish(), { outcome: { kind } });
  // It has its outcome, so this cancels nothing.
  await first.drop();
  const { token = "" } = first.prepared.request;
  // An engine may refuse every start once its sink has failed, so there the token alone is asked.
  if (!setup.audit) {
    const context = await session.createContext("other");
    const next = await session.prepare({ script: "print(1)", grant: { stdout: true } }, { context });
    const seen = await session.execute({ ...next, request: { ...next.request, token } }, context);
    if (!session.expect(seen, { outcome: completed, stdout: "1\n" })) return;
  }
  session.equal("what the host's first cancel returned", (await session.step("cancel", { token })).first, true);
}

function cells(endings: DrivenEnding[], setup: EngineSetup = {}): Cell[] {
  return endings.map((ending) => [`after ${ending[0]}`, (session) => leavesTheToken(session, ending, setup)]);
}

const clause = "cancel-is-for-its-own-token";

export default cases("CAP-AT-04", [
  everyCellOnce({ name: "shared-token/after-each-outcome", clause, phase: 4 }, () =>
    cells([...AT_ONCE, ...WHILE_PENDING]),
  ),
  everyCellOnce({ name: "shared-token/after-a-failed-audit", clause, phase: 6 }, () => cells(AUDITED, { audit: {} })),
]);
