/** Starting an execution: with a script that is not yet linked, beside another, from a callback, or on the wrong engine. */
import { u128 } from "../../../fakes/function.ts";
import { CANCEL, CONTROLLED, during, EXPIRE } from "../../../harness/catalog/stops.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { CONTEXT, ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cancelled,
  cases,
  completed,
  deadlineExceeded,
  denied,
  type Expectation,
  hostError,
  internalFailure,
  lines,
  linkError,
  type OutcomePattern,
  type Run,
  refused,
  type Scenario,
  terminalHostError,
} from "../../../harness/rows/index.ts";
import { showOutcome } from "../../../harness/rows/outcomes.ts";
import { sourceTotals } from "../../tm/19-import-volume/sources.ts";

const MODULE = "print(2)";
const IMPORTING = {
  ...CONTROLLED,
  script: lines(attempt("print(1)"), 'import "m"'),
  grant: { stdout: true, modules: { m: MODULE } },
};

function unlinked(name: string, changes: Partial<Run>, expect: Expectation, outcomeKind: string): Scenario {
  const play = async (session: Session): Promise<void> => {
    await session.build(CONTROLLED);
    const execution = await Execution.start(session, { ...IMPORTING, ...changes }, { link: false });
    const seen = await execution.finish();
    // The pattern alone would also take a LinkError that wraps the outcome.
    const kind = seen.reply.status === "finished" && seen.reply.outcome.kind;
    if (session.expect(seen, expect)) session.equal("the outcome's variant", kind, outcomeKind);
  };
  const twin = name === "completes" ? undefined : "unlinked/completes";
  return { name: `unlinked/${name}`, clause: "link-failure-is-an-outcome", twin, play };
}

function failing(name: string, changes: Partial<Run>, outcome: OutcomePattern): Scenario {
  return unlinked(name, changes, { outcome, stdout: "", usage: {} }, outcome.kind);
}

const withModule = (m: string): Partial<Run> => ({ grant: { stdout: true, modules: { m } } });
const TOTALS = sourceTotals(IMPORTING.script, [MODULE]);

async function besideAnother(session: Session): Promise<void> {
  await session.build({ admission: { maxActive: 4, maxQueued: 4 } });
  await session.step("createContext", { context: "other", engine: ENGINE });
  const printing = { script: "print(1)", grant: { stdout: true } };
  const live = await Execution.start(session, { script: block("for i in range(0, 50)") }, { overlapping: true });
  await live.reach("SliceFuelExhausted", { maxFuel: 32 });

  const concurrent = { outcome: refused("ConcurrentRunRequiresPolling"), calls: [] };
  session.expect(await session.run(printing, { context: "other" }), concurrent);
  const second = await Execution.tryStart(session, await session.prepare(printing));
  session.equal("start on a context in use", second.started.status, "refused");
  const cleared = await session.step("clearUserState", { context: CONTEXT });
  session.equal("clear_user_state on a context in use", cleared.status, "refused");
  if (session.findings.length > 0) return;

  session.expect(await live.finish(), { outcome: completed });
  await live.drop();
  session.expect(await session.run(printing), { outcome: completed, stdout: "1\n" });
}

async function reentering(session: Session): Promise<void> {
  await session.build({ register: [{ name: "outer" }, { name: "inner" }] });
  const fakes = await session.grant({ functions: ["outer", "inner"] });
  const inner = await session.prepare({ script: "inner()" }, { fakes });
  session.given(await session.execute(inner), { outcome: completed, calls: ["function.call inner"] });
  const request = { ...inner.request, executionId: u128(0xeeee) };
  const reenter = { order: "reenter", engine: ENGINE, context: CONTEXT, linked: inner.linked, request } as const;
  const seen = await session.run({ script: "outer()", ...during("function.call", reenter) }, { fakes });
  session.expect(seen, { outcome: [completed, internalFailure], calls: ["function.call outer"] });
  const ended = session.host.calls("order.report")[0]?.params.finished?.outcome.kind ?? "InternalFailure";
  session.check("the inner run", ended === "InternalFailure", "refused, or InternalFailure", ended);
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
  await session.step("createContext", { context: "other", engine: "other" });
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

export default [
  ...cases("CAP-AT-09", [
    unlinked("completes", {}, { outcome: completed, stdout: "1\n2\n" }, "Completed"),
    failing("no-resolver", { grant: { stdout: true } }, denied),
    failing(
      "resolver-fails",
      { inject: [{ method: "resolver.resolve", reply: hostError("down") }] },
      terminalHostError("down"),
    ),
    failing(
      "source-fails",
      { inject: [{ method: "source.readChunk", reply: hostError("down") }] },
      terminalHostError("down"),
    ),
    failing("bad-syntax", withModule("let ="), linkError("InvalidModule")),
    failing("cycle", withModule('import "m"'), linkError("Cycle")),
    failing("over-budget", { limits: { ImportBytes: MODULE.length - 1 } }, budgetExceeded("ImportBytes")),
    failing("cancelled", during("resolver.resolve", CANCEL), cancelled),
    failing("late", during("resolver.resolve", EXPIRE), deadlineExceeded),
  ]),
  ...cases("TM-AT-19", [
    {
      ...unlinked("usage", { limits: TOTALS }, { outcome: completed, usage: TOTALS }, "Completed"),
      clause: "unlinked-start-reports-sources",
      twin: undefined,
    },
  ]),
  ...cases("TM-AT-20", [
    { name: "beside-a-live-execution", clause: "live-execution-holds-its-context", play: besideAnother },
    { name: "another-revision", clause: "revisions-must-match", play: ofAnotherRevision },
  ]),
  ...cases("TM-AT-14", [{ name: "re-entry", clause: "no-re-entry", play: reentering }]),
];
