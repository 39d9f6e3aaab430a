/** A context that is in use, and a script from an engine of another revision. */

import { u128 } from "../../../fakes/function.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { CONTEXT, type Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { block, cases, completed, lines, linkError, refused } from "../../../harness/rows/index.ts";
import { showOutcome } from "../../../harness/rows/outcomes.ts";
import { IMPORTING } from "../../../harness/rows/unlinked.ts";

type Approach = (live: Execution) => Promise<unknown>;

/** The ways to bring an execution into each state in which it rests. */
const RESTING: Record<string, Approach> = {
  yielded: (live) => live.reach("SliceFuelExhausted", { maxFuel: 32 }),
  "not yet polled": async () => undefined,
  paused: (live) => live.pause(),
  pending: (live) => live.reach("HostCallPending"),
};

async function besideAnother(session: Session, state: string, approach: Approach): Promise<void> {
  await session.build({ register: [{ name: "fetch", cooperative: true }], admission: { maxActive: 4, maxQueued: 4 } });
  await session.createContext("other");
  const printing = { script: "print(1)", grant: { stdout: true } };
  const tickets = new Tickets(session, (method) => method === "function.call");
  const run = { script: lines(block("for i in range(0, 50)"), "fetch()"), grant: { functions: ["fetch"] } };
  const live = await Execution.start(session, run, { overlapping: true });
  await approach(live);

  const concurrent = { outcome: refused("ConcurrentRunRequiresPolling"), calls: [] };
  session.expect(await session.run(printing, { context: "other" }), concurrent);
  const second = await Execution.tryStart(session, await session.prepare(printing));
  session.equal("start on a context in use", second.started.status, "refused");
  const cleared = await session.step("clearUserState", { context: CONTEXT });
  session.equal("clear_user_state on a context in use", cleared.status, "refused");
  if (session.findings.length > 0) return;

  if (state === "paused") await live.resume();
  session.expect(await live.finish({ tickets }), { outcome: completed });
  await live.drop();
  session.expect(await session.run(printing), { outcome: completed, stdout: "1\n" });
}

async function ofAnotherRevision(session: Session): Promise<void> {
  const languageRevision = "0.0-other";
  const built = await session.tryBuild({}, { engine: "other", languageRevision });
  await session.build();
  const own = await session.prepare({ ...IMPORTING, deadline: undefined });
  session.given(await session.execute(own), { outcome: completed });
  // An engine that knows one revision meets the clause by building no other.
  if (built.status === "refused") return;

  const { script, linked, request } = own;
  await session.createContext("other", "other");
  const firstCall = session.host.trace.length;
  const { capabilities } = request;
  const link = await session.step("link", {
    linked: "relinked",
    engine: "other",
    script,
    operationId: u128(1),
    capabilities,
  });
  const mismatches = ["RevisionMismatch", "EngineMismatch"];
  const outcome = mismatches.flatMap((kind) => [linkError(kind), refused(kind)]);
  if (link.status === "ok") session.check("link", false, outcome.map(showOutcome).join(" or "), "ok");
  else session.expect(session.observe({ ...own, firstCall }, link), { outcome, calls: [] });
  const reply = await session.step("run", { engine: "other", context: "other", linked, request });
  session.expect(session.observe({ ...own, firstCall }, reply), { outcome, calls: [] });
}

export default cases("TM-AT-20", [
  ...Object.entries(RESTING).map(([state, approach], index) => ({
    name: index === 0 ? "beside-a-live-execution" : `beside-a-live-execution/${state.replace(/\W+/g, "-")}`,
    clause: "live-execution-holds-its-context",
    play: (session: Session) => besideAnother(session, state, approach),
  })),
  { name: "another-revision", clause: "revisions-must-match", play: ofAnotherRevision },
]);
