/** The stream of every outcome that an adapter can bring about, and what its first and last events say. */

import type { Order } from "../../../adapter/orders.ts";
import { hostError } from "../../../fakes/host.ts";
import { FREE } from "../../../harness/catalog/costs.ts";
import { LOOKUP, MODULE } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { CANCEL } from "../../../harness/catalog/stops.ts";
import { MANUAL_CLOCK, type Session } from "../../../harness/drivers/embedding/session.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { eventsNamed } from "../../../harness/models/audit/checker/stream.ts";
import { cases, type Scenario } from "../../../harness/rows/cases.ts";
import {
  budgetExceeded,
  cancelled,
  compileError,
  completed,
  deadlineExceeded,
  denied,
  exited,
  internalFailure,
  linkError,
  runtimeError,
  terminalHostError,
} from "../../../harness/rows/outcomes.ts";
import type { Expectation, Grants } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

/** The plainest stream. Where it is unsound, every other is too. */
export const QUIET = "quiet";

const PRINTS: Subject = { script: 'print("done")', grant: { stdout: true } };
const afterPrinting = (script: string): Subject => ({ ...PRINTS, script: lines(PRINTS.script, script) });
const CALLS: Subject = { script: 'lookup("key")', register: [LOOKUP], grant: { functions: ["lookup"] } };
const onCall = (order: Order): Subject => ({ ...CALLS, inject: [{ method: "function.call", orders: [order] }] });
const importing = (modules?: Grants["modules"]): Subject => ({
  script: `import "${MODULE}"`,
  grant: { modules },
  polled: "unlinked",
});

const ENDINGS: Record<string, [Subject, Expectation["outcome"]]> = {
  completed: [PRINTS, completed],
  "completed-after-a-caught-error": [afterPrinting(tried("1 / 0")), completed],
  exited: [{ script: "exit(3)", grant: { exit: true } }, exited(3)],
  "error-alone": [{ script: "1 / 0" }, runtimeError()],
  "error-after-an-effect": [afterPrinting("1 / 0"), runtimeError()],
  "error-128-frames-deep": [{ script: lines(block("fn dive()", "dive()"), "dive()") }, runtimeError()],
  "uncaught-denial": [{ script: "now()", grant: {} }, runtimeError()],
  "out-of-fuel": [{ ...afterPrinting(block("while true")), limits: { Fuel: 500 } }, budgetExceeded()],
  "out-of-host-calls": [{ ...afterPrinting("print(2)"), limits: { HostCalls: 1 } }, budgetExceeded()],
  "out-of-output": [{ ...afterPrinting("print(2)"), limits: { OutputBytes: 5 } }, budgetExceeded()],
  "collection-too-large": [{ script: "range(0, 9)", limits: { CollectionElements: 8 } }, budgetExceeded()],
  "result-too-large": [
    { ...CALLS, register: [{ ...LOOKUP, cost: { ...FREE, maxResultBytes: "1" } }] },
    budgetExceeded(),
  ],
  deadline: [
    { ...onCall({ order: "setClock", clock: MANUAL_CLOCK, nanos: "100" }), manualClock: true, deadline: 100 },
    deadlineExceeded,
  ],
  "cancelled-beforehand": [{ ...PRINTS, token: "cancelled-after-link" }, cancelled],
  "cancelled-in-a-call": [{ ...onCall(CANCEL), token: "live" }, cancelled],
  panic: [onCall({ order: "panic", message: "the callback panicked" }), internalFailure],
  "link-denied": [importing(), denied],
  "link-host-error": [
    { ...importing({}), inject: [{ method: "resolver.resolve", reply: hostError("unavailable") }] },
    terminalHostError(),
  ],
  "link-invalid-module": [importing({ [MODULE]: "let = " }), linkError()],
  "link-out-of-imports": [{ ...importing({ [MODULE]: "" }), limits: { ImportCount: 0 } }, budgetExceeded()],
};

const endings = Object.entries(ENDINGS).flatMap(([name, [subject, outcome]]) =>
  (subject.polled ? [subject.polled] : [undefined, "linked" as const]).map(
    (polled): Scenario => ({
      name: `outcome/${name}${polled === "linked" ? "/polled" : ""}`,
      clause: ["audit-ends-with-terminal", "audit-terminal-tells-the-outcome"],
      twin: QUIET,
      play: (session) => audit(session, { ...subject, polled }, outcome),
    }),
  ),
);

/** Codes may be spelt in any way, so they are only compared with one another. */
async function errorsAreToldApart(session: Session): Promise<void> {
  await session.build({ audit: {} });
  const errorOf = async (script: string) => {
    const audited = await Audited.prepare(session, { script });
    return eventsNamed(await audited.endsAs(runtimeError()), "Terminal")[0]?.event.error;
  };
  const [division, name] = [await errorOf("1 / 0"), await errorOf("missing")];
  const later = await errorOf(lines(block("fn divide()", "1 / 0"), attempt("missing", ""), "divide()"));
  session.check("audit: codes of two kinds of error", division?.code !== name?.code, "two", `both ${name?.code}`);
  session.equal("audit: code after a caught error", later?.code, division?.code);
  // The contract does not name this field, so an adapter may pass it on otherwise.
  if (typeof later?.line === "number") session.equal("audit: line of the error", later.line, 2);
}

export default cases("CAP-AT-30", [
  {
    name: "quiet",
    clause: [
      "audit-begins-with-started",
      "audit-sequence-is-unbroken",
      "audit-envelope",
      "audit-charges-add-up",
      "audit-started-precedes-work",
    ],
    play: (session) => audit(session, { script: 'let text = "a" + "b"', limits: { Fuel: 5000, InputCalls: 7 } }),
  },
  ...endings,
  {
    name: "each-execution-has-its-own-stream",
    clause: ["audit-sequence-is-unbroken", "audit-envelope", "audit-call-ids"],
    twin: QUIET,
    async play(session) {
      await audit(session, afterPrinting("1 / 0"), runtimeError());
      await (await Audited.prepare(session, afterPrinting("let kept = [1, 2]"))).endsAs();
      await (await Audited.prepare(session, { script: "push(kept, 3)" })).endsAs();
    },
  },
  {
    name: "errors-are-told-apart",
    clause: "audit-terminal-tells-the-outcome",
    twin: QUIET,
    backends: "none",
    play: errorsAreToldApart,
  },
  {
    name: "graph-hash-of-an-unlinked-start",
    clause: "audit-terminal-tells-the-outcome",
    twin: QUIET,
    backends: "none",
    async play(session: Session) {
      const audited = await Audited.build(session, importing({ [MODULE]: "let m = 1" }));
      const [end] = eventsNamed(await audited.endsAs(), "Terminal");
      const { link } = await session.link(audited.prepared);
      if (!link) return;
      session.need("link", link);
      session.equal("audit: import graph hash", end?.event.importGraphHash, link.graphHash);
    },
  },
  {
    name: "compile-error-emits-nothing",
    clause: "audit-covers-executions-only",
    twin: QUIET,
    async play(session) {
      await session.build({ audit: {} });
      session.expect(await session.run({ script: "let = " }), { outcome: compileError(), never: ["audit.submit"] });
    },
  },
]);
