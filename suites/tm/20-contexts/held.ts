/** At each wait of a live execution, the host tries to start another in its context, and to clear it. */
import type { HostMethod } from "../../../adapter/host.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import { CONTEXT, type Session, Stop } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { AUDIT_FAILURE } from "../../../harness/models/audit/sweep.ts";
import { cancelled, cases, completed, exited, lines, runtimeError } from "../../../harness/rows/index.ts";
import type { OutcomePattern } from "../../../harness/rows/schema.ts";

const ENDINGS: Record<string, [last: string, outcome: OutcomePattern]> = {
  completes: ["", completed],
  exits: ["exit(3)", exited(3)],
  fails: ["1 / 0", runtimeError()],
  "is cancelled": ["", cancelled],
};

const MOST_POLLS = 200;

async function intrude(session: Session, last: string, outcome: OutcomePattern, audited: boolean): Promise<void> {
  await session.build({
    register: [{ name: "fetch", cooperative: true }],
    admission: { maxActive: 2, maxQueued: 2 },
    audit: audited ? {} : undefined,
  });
  const rivals = [await session.prepare({ script: "1" }), await session.prepare({ script: "1" }, { link: false })];
  const expectHeld = async (state: string): Promise<void> => {
    const refused = (what: string, { status }: { status: string }): void => {
      if (!session.check(`${what} in a held context`, status !== "ok", "refused", `accepted while ${state}`))
        throw new Stop("fail");
    };
    for (const rival of rivals) refused("start", (await Execution.tryStart(session, rival)).started);
    refused("clear_user_state", await session.step("clearUserState", { context: CONTEXT }));
  };
  const script = lines("let kept = [1, 2, 3, 4, 5, 6, 7, 8]", "fetch()", "len(kept)", last);
  const execution = await Execution.start(session, {
    script,
    grant: { functions: ["fetch"], exit: true },
    token: "live",
  });
  const waitsFor: HostMethod[] = ["function.call", "audit.submit"];
  const tickets = new Tickets(session, (method) => waitsFor.includes(method));
  await expectHeld("not yet polled");
  for (let polls = 0; polls < MOST_POLLS; polls++) {
    const poll = await execution.poll(16);
    if (poll.status !== "yielded") break;
    const state = `${stateOf(poll)}, after poll ${polls + 1}`;
    await expectHeld(state);
    if (outcome === cancelled && session.host.calls("function.call").length > 0) await execution.cancel();
    // A pause has events of its own, and the sink would never catch up with one at each wait.
    else if (!audited && (await execution.pause()).status === "ok") {
      await expectHeld(`paused from ${state}`);
      await execution.resume();
    }
    await tickets.settle();
  }
  // An engine may get nowhere with a sink that always pends, and may give up on one after a cancel.
  session.host.beforeCall = undefined;
  const gaveUp = audited && outcome === cancelled ? [AUDIT_FAILURE] : [];
  session.expect(await execution.finish({ tickets }), { outcome: [outcome, ...gaveUp] });
}

function cells(audited: boolean): Cell[] {
  return Object.entries(ENDINGS).map(([label, [last, outcome]]) => [
    `an execution that ${label}`,
    (session) => intrude(session, last, outcome, audited),
  ]);
}

const clause = "live-execution-holds-its-context";

export default cases("TM-AT-20", [
  everyCellOnce({ name: "held/at-each-wait", clause }, () => cells(false)),
  everyCellOnce({ name: "held/at-each-wait-for-the-sink", clause, phase: 6 }, () => cells(true)),
]);
