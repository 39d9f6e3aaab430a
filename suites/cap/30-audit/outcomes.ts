/** The stream of every outcome that an adapter can bring about, and what its first and last events say. */
import { hostError } from "../../../fakes/host.ts";
import { EVERY_GRANT, LOOKUP, MODULE, OPERATIONS } from "../../../harness/catalog/operations.ts";
import { MANUAL_CLOCK } from "../../../harness/drivers/embedding/session.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { eventsNamed } from "../../../harness/models/audit/checker/stream.ts";
import { cases, type Scenario } from "../../../harness/rows/cases.ts";
import * as outcomes from "../../../harness/rows/outcomes.ts";
import type { Expectation, Grants } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

/** The plainest stream. Where it is unsound, every other is too. */
export const QUIET = "CAP-AT-30/quiet";

const PRINTS: Subject = { script: 'print("done")', grant: { stdout: true } };
const afterPrinting = (script: string): Subject => ({ ...PRINTS, script: lines(PRINTS.script, script) });
const CALLS: Subject = { script: 'lookup("key")', register: [LOOKUP], grant: { functions: ["lookup"] } };
const onCall = (orders: NonNullable<Subject["inject"]>[number]["orders"]): Subject => ({
  ...CALLS,
  inject: [{ method: "function.call", orders }],
});
const importing = (modules?: Grants["modules"]): Subject => ({
  script: `import "${MODULE}"`,
  grant: { modules },
  polled: "unlinked",
});

const ENDINGS: Record<string, [Subject, Expectation["outcome"]]> = {
  completed: [PRINTS, outcomes.completed],
  "completed-after-a-caught-error": [afterPrinting(attempt("1 / 0", "let caught = true")), outcomes.completed],
  exited: [{ script: "exit(3)", grant: { exit: true } }, outcomes.exited(3)],
  "error-alone": [{ script: "1 / 0" }, outcomes.runtimeError()],
  "error-after-an-effect": [afterPrinting("1 / 0"), outcomes.runtimeError()],
  "error-128-frames-deep": [{ script: lines(block("fn dive()", "dive()"), "dive()") }, outcomes.runtimeError()],
  "uncaught-denial": [{ script: "now()", grant: {} }, outcomes.runtimeError()],
  "out-of-fuel": [{ ...afterPrinting(block("while true")), limits: { Fuel: 500 } }, outcomes.budgetExceeded()],
  "out-of-host-calls": [{ ...afterPrinting("print(2)"), limits: { HostCalls: 1 } }, outcomes.budgetExceeded()],
  "out-of-output": [{ ...afterPrinting("print(2)"), limits: { OutputBytes: 5 } }, outcomes.budgetExceeded()],
  "collection-too-large": [{ script: "range(0, 9)", limits: { CollectionElements: 8 } }, outcomes.budgetExceeded()],
  "result-too-large": [
    {
      ...CALLS,
      register: [
        { ...LOOKUP, cost: { baseFuel: "0", perArgumentFuel: "0", perValueUnitFuel: "0", maxResultBytes: "1" } },
      ],
    },
    outcomes.budgetExceeded(),
  ],
  deadline: [
    { ...onCall([{ order: "setClock", clock: MANUAL_CLOCK, nanos: "100" }]), manualClock: true, deadline: 100 },
    outcomes.deadlineExceeded,
  ],
  "cancelled-beforehand": [{ ...PRINTS, token: "cancelled-after-link" }, outcomes.cancelled],
  "cancelled-in-a-call": [{ ...onCall([{ order: "cancel", token: "token" }]), token: "live" }, outcomes.cancelled],
  panic: [onCall([{ order: "panic", message: "the callback panicked" }]), outcomes.internalFailure],
  "link-denied": [importing(), outcomes.denied],
  "link-host-error": [
    { ...importing({}), inject: [{ method: "resolver.resolve", reply: hostError("unavailable") }] },
    outcomes.terminalHostError(),
  ],
  "link-invalid-module": [importing({ [MODULE]: "let = " }), outcomes.linkError()],
  "link-out-of-imports": [{ ...importing({ [MODULE]: "" }), limits: { ImportCount: 0 } }, outcomes.budgetExceeded()],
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

const EVERYTHING: Subject = {
  script: lines(`import "${MODULE}"`, ...OPERATIONS.map(({ call }) => attempt(call, "let caught = true"))),
  register: [LOOKUP],
  grant: EVERY_GRANT,
  polled: "unlinked",
};

export default [
  ...cases("CAP-AT-30", [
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
        await audit(session, afterPrinting("1 / 0"), outcomes.runtimeError());
        await (await Audited.prepare(session, afterPrinting("let kept = [1, 2]"))).endsAs();
        await (await Audited.prepare(session, { script: "push(kept, 3)" })).endsAs();
      },
    },
    {
      name: "compile-error-emits-nothing",
      clause: "audit-covers-executions-only",
      twin: QUIET,
      async play(session) {
        await session.build({ audit: {} });
        session.expect(await session.run({ script: "let = " }), {
          outcome: outcomes.compileError(),
          never: ["audit.submit"],
        });
      },
    },
  ]),
  ...cases("CAP-AT-24", [
    {
      name: "audit/wide-authority-adds-no-event",
      clause: "audit-has-eight-events",
      twin: QUIET,
      play: (session) => audit(session, EVERYTHING, outcomes.exited(7)),
    },
    {
      name: "audit/policy-hash-follows-the-set",
      clause: "audit-shows-the-authority",
      twin: QUIET,
      async play(session) {
        await session.build({ audit: {}, register: [LOOKUP] });
        const hashOf = async (grant: Grants): Promise<string | undefined> => {
          const stream = await (await Audited.prepare(session, { script: "let idle = 1", grant })).endsAs();
          return eventsNamed(stream, "ExecutionStarted")[0]?.event.capabilityPolicyHash;
        };
        const hashes = [await hashOf(EVERY_GRANT)];
        session.equal("policy hash of an equal set", await hashOf(EVERY_GRANT), hashes[0]);
        for (const kind of Object.keys(EVERY_GRANT)) {
          const hash = await hashOf({ ...EVERY_GRANT, [kind]: undefined });
          session.check(`policy hash without ${kind}`, !hashes.includes(hash), "a hash of its own", "another set's");
          hashes.push(hash);
        }
      },
    },
  ]),
];
