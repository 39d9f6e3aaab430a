/**
 * Each way for a link to end inside an execution, once other modules are in, and what that leaves of the context.
 * A panic poisons it. After anything else it holds what it held, and none of the modules counts as loaded.
 */
import { hostError } from "../../../fakes/host.ts";
import type { ModuleSpec } from "../../../fakes/resolver.ts";
import { CANCELLED, DEADLINE_EXCEEDED, overLimit } from "../../../fakes/stops.ts";
import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { reserve, tooMuchOf } from "../../../harness/catalog/limits.ts";
import { CONTROLLED, EXPIRE, PANIC_TEXT } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { nameOf } from "../../../harness/drivers/embedding/grants.ts";
import type { Play } from "../../../harness/drivers/embedding/play.ts";
import {
  budgetExceeded,
  cancelled,
  cases,
  deadlineExceeded,
  type Expectation,
  ensure,
  internalFailure,
  lines,
  linkError,
  product,
  type Run,
  refused,
  type Trial,
  terminalHostError,
} from "../../../harness/rows/index.ts";
import { buildVaried, runVaried } from "../../../harness/variations/run.ts";

type Mode = NonNullable<Trial["vary"]>;
type Ending = [label: string, changes: Partial<Run>, outcome: Expectation["outcome"]];
type Answer = Pick<NonNullable<Run["inject"]>[number], "reply" | "orders">;

const MODULES = { a: 'print("a")', b: lines('import "c"', 'print("b")'), c: 'print("c")' };
const SOUND: Run = {
  script: lines("kept = kept + 1", 'import "a"', 'import "b"'),
  grant: { stdout: true, modules: MODULES },
};

/** The third call is for `c` itself, or for the source of `b`. */
function answered(label: string, answer: Answer, outcome: Expectation["outcome"], nths = [3]): Ending[] {
  return product({ method: LINK_METHODS, nth: nths }).map(({ method, nth }) => [
    `${label} in call ${nth} of ${method}`,
    { inject: [{ method, nth, ...answer }] },
    outcome,
  ]);
}

function withLast(label: string, c: string | ModuleSpec, outcome: Expectation["outcome"]): Ending {
  return [label, { grant: { stdout: true, modules: { ...MODULES, c } } }, outcome];
}

const FAILS = [terminalHostError(), linkError()];

const FAILURES: Ending[] = [
  ...answered("an error", { reply: hostError("down") }, terminalHostError("down")),
  ...answered("nothing found", { reply: { status: "notFound" } }, FAILS),
  ...answered(
    "no secure resolution",
    { reply: { status: "secureResolutionUnsupported" } },
    terminalHostError("secure_resolution_unsupported"),
  ),
  ...answered("the answer Cancelled", { reply: CANCELLED }, cancelled),
  ...answered("the answer DeadlineExceeded", { reply: DEADLINE_EXCEEDED }, deadlineExceeded),
  ...answered("the answer BudgetExceeded", { reply: overLimit("ImportBytes", "1") }, budgetExceeded()),
  // The run that links is the session's second.
  ...answered("a cancel", { orders: [{ order: "cancel", token: nameOf("token", 2) }] }, cancelled),
  ...answered("the deadline", { orders: [EXPIRE] }, deadlineExceeded),
  withLast("bad syntax", "let =", linkError("InvalidModule")),
  withLast("bad UTF-8", { source: { hex: "23ff" } }, linkError("InvalidModule")),
  withLast("a cycle", 'import "b"', linkError("Cycle")),
  withLast("one ID with two sources", { source: "", id: "a" }, FAILS),
  withLast("an oversized chunk", { source: "1", oversized: true }, terminalHostError("resolver_contract_violation")),
  ["one module too many", { limits: { ImportCount: 2 } }, budgetExceeded("ImportCount")],
];

const PANICS = answered("a panic", { orders: [{ order: "panic", message: PANIC_TEXT }] }, internalFailure, [1, 3]);

const OVERDRAWN = answered(
  "too large a reservation",
  { orders: [tooMuchOf(["InputBytes"])] },
  budgetExceeded("InputBytes"),
);
const UNSETTLED = answered(
  "an unsettled reservation",
  { orders: [reserve({ InputBytes: "1" }, "abandon")] },
  internalFailure,
);

function ending(vary: Mode, [, changes, outcome]: Ending, afterwards: Play): Play {
  return async (session) => {
    const row = { ...SOUND, ...CONTROLLED, ...changes, vary };
    await buildVaried(session, row);
    session.given(await session.run({ script: "let kept = 1" }), {});
    if (session.expect(await runVaried(session, row), { outcome, stdout: "", usage: {}, hidden: [PANIC_TEXT] })) {
      await afterwards(session);
    }
  };
}

const usable: Play = async (session) => {
  const script = lines(SOUND.script, ensure("kept == 2"));
  session.expect(await session.run({ ...SOUND, script }), { stdout: "a\nc\nb\n" });
};

/** An empty script too, for which an engine might not look at the context at all. */
const poisoned: Play = async (session) => {
  for (const script of ["kept", ""]) {
    session.expect(await session.run({ script }), { outcome: refused("ContextPoisoned") });
  }
};

function cells(modes: Mode[], endings: Ending[], afterwards: Play): () => Cell[] {
  return () => product({ vary: modes, end: endings }).map(({ vary, end }) => [end[0], ending(vary, end, afterwards)]);
}

/** Each ending in one mode. The resolver's own answers fall on the first. */
function inTurn(modes: Mode[], endings: Ending[], afterwards: Play): () => Cell[] {
  return () => endings.map((end, index) => [end[0], ending(modes[index % modes.length] as Mode, end, afterwards)]);
}

const POLLED: Mode[] = [["unlinked", "by-ticket"], ["unlinked"]];
const AUDITED: Mode[] = [["unlinked", "audited"]];
const common = { twin: "unlinked/completes", backends: "none" } as const;
const failure = { ...common, clause: "link-failure-is-an-outcome" };
const panic = { ...common, clause: ["adapter-panic-is-contained", "panic-poisons-its-context"] };

export default cases("CAP-AT-09", [
  everyCell({ name: "unlinked/afterwards/failure", ...failure }, inTurn(POLLED, FAILURES, usable)),
  everyCell({ name: "unlinked/afterwards/panic", ...panic, phase: 4 }, cells(POLLED, PANICS, poisoned)),
  everyCell(
    { name: "unlinked/afterwards/overdrawn", ...common, clause: "reservation-boundary", phase: 4 },
    cells(POLLED, OVERDRAWN, usable),
  ),
  everyCell(
    { name: "unlinked/afterwards/unsettled", ...common, clause: "unsettled-reservation", phase: 4 },
    cells(POLLED, UNSETTLED, poisoned),
  ),
  everyCell(
    { name: "unlinked/afterwards/audited-failure", ...failure, phase: 6 },
    cells(
      AUDITED,
      FAILURES.filter((_, index) => index % 3 === 0),
      usable,
    ),
  ),
  everyCell({ name: "unlinked/afterwards/audited-panic", ...panic, phase: 6 }, cells(AUDITED, PANICS, poisoned)),
]);
