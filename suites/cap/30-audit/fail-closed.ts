/** A sink that fails or acknowledges wrongly, and an audit budget that runs out. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SinkFaultKind } from "../../../fakes/audit.ts";
import { u128 } from "../../../fakes/function.ts";
import { EVERY_GRANT, LOOKUP, MODULE, mount, OPERATIONS } from "../../../harness/catalog/operations.ts";
import type { Play } from "../../../harness/drivers/embedding/play.ts";
import { ENGINE } from "../../../harness/drivers/embedding/session.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { needsAudit } from "../../../harness/models/audit/checker/delivery.ts";
import { fieldsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { eventsNamed, type Stream, showEvent } from "../../../harness/models/audit/checker/stream.ts";
import {
  AUDIT_FAILURE,
  batchHeads,
  expectFailedClosed,
  expectHeldUp,
  failsAt,
  type Sweep,
  sweep,
  watched,
} from "../../../harness/models/audit/sweep.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, exited, internalFailure } from "../../../harness/rows/outcomes.ts";
import { attempt, block, ensure, lines } from "../../../harness/rows/script.ts";
import { PENDING } from "./accounts.ts";
import { allowedCase } from "./host-calls.ts";
import { QUIET } from "./outcomes.ts";

/** An import, an effect, a denial and a result. */
export const MIXED: Subject = {
  script: lines(`import "${MODULE}"`, watched('write_file("f", "x")', "now()", "print(lookup(1))")),
  register: [LOOKUP],
  grant: { ...EVERY_GRANT, clock: undefined },
  polled: "unlinked",
};

function misbehaving(kind: SinkFaultKind, sequence: number, sound: Stream, subject: Subject): Play {
  return async (session) => {
    const audited = await Audited.build(session, subject);
    const { executionId } = audited.prepared.request;
    session.sink.fault = { kind, executionId, at: sequence };
    const seen = await audited.finish();
    // Acknowledging only the start of a batch is an error to one engine; another sends the rest again.
    if (kind === "acks-too-few" && seen.ending.kind === sound.outcome) {
      const again = session.host
        .calls("audit.submit")
        .filter(({ params }) => params.events.some((event) => event.sequence >= sequence));
      session.check(
        "audit: an event that was not acknowledged",
        again.length > 1,
        "sent again, or AuditFailure",
        "forgotten",
      );
      return audited.check();
    }
    const struck = session.host.trace.findIndex(
      (call) => call.method === "audit.submit" && call.params.events.some((event) => event.sequence >= sequence),
    );
    failsAt(audited, sound, sequence);
    expectHeldUp(session, sound, sequence, Number(seen.usage?.committed.Fuel ?? 0));
    return expectFailedClosed(session, audited, seen, struck);
  };
}

function atEachEvent(kind: SinkFaultKind): Sweep["trials"] {
  return (sound, subject) => {
    const singly = sound.events.slice(1).filter(({ event }) => event.name !== "BudgetCharged");
    return (kind === "acks-too-few" ? singly : batchHeads(sound).map(([, head]) => head)).map((at) => [
      `${kind}, at the batch that holds event ${showEvent(at)}`,
      misbehaving(kind, at.sequence, sound, subject),
    ]);
  };
}

const FAILS_CLOSED = ["audit-fails-closed", "audit-failure-rolls-back"];

const eachOperation = OPERATIONS.flatMap(({ name, call, grant, register, outcome }) => {
  const common = { trials: atEachEvent("fails-once"), twin: allowedCase({ name }) };
  const subject = { script: watched(call), grant, register };
  return [
    sweep({
      ...common,
      id: `CAP-AT-30/sink-fails/${name}`,
      clauses: [...FAILS_CLOSED, "audit-started-precedes-work"],
      subject,
      outcome,
    }),
    sweep({
      ...common,
      id: `TM-AT-16/audit/${name}-denied`,
      clauses: ["audit-failure-is-not-caught"],
      subject: { ...subject, grant: {} },
    }),
  ];
});

const SUBJECTS: Record<string, Subject> = {
  polled: MIXED,
  run: { ...MIXED, polled: undefined },
  sliced: {
    script: lines("let added = 1", "print(1 + 2 + 3)", "print(4)"),
    grant: { stdout: true },
    polled: "linked",
    maxFuel: 16,
  },
  pending: { ...PENDING, script: watched("lookup(1)"), pends: ["function.call"] },
};

const eachFault = (
  [
    ["fails-once", ["polled", "sliced", "pending"]],
    ["fails-for-good", ["polled", "run"]],
    ["acks-foreign-id", ["run"]],
    ["acks-unsent-event", ["run"]],
    ["acks-too-few", ["run"]],
  ] as const
).flatMap(([kind, names]) =>
  names.map((name) =>
    sweep({
      id: `TM-AT-11/sink/${kind}/${name}`,
      clauses: kind.startsWith("acks") ? ["audit-checks-acknowledgements"] : FAILS_CLOSED,
      twin: QUIET,
      subject: SUBJECTS[name] as Subject,
      trials: atEachEvent(kind),
    }),
  ),
);

/** The least that a configuration may give, and what a call and Terminal may hold in reserve. */
const FEWEST_EVENTS = 4;
const RESERVED_EVENTS = 3;

const eventBudget = sweep({
  id: "CAP-AT-30/budget/events",
  clauses: ["audit-budget-fails-closed"],
  twin: QUIET,
  subject: {
    script: lines("let added = 1", attempt("print(1)", "let caught = true"), "print(2)"),
    grant: { stdout: true },
  },
  trials: (sound, subject) =>
    Array.from({ length: sound.events.length + RESERVED_EVENTS - FEWEST_EVENTS + 1 }, (_, index) => {
      const maxEvents = FEWEST_EVENTS + index;
      const steps: Play = async (session) => {
        const audited = await Audited.build(session, { ...subject, audit: { maxEvents: String(maxEvents) } });
        const seen = await audited.finish();
        const { length } = audited.stream().events;
        session.check("audit: events", length <= maxEvents, `at most ${maxEvents}`, String(length));
        if (maxEvents >= sound.events.length + RESERVED_EVENTS) session.expect(seen, { outcome: completed });
        if (seen.ending.kind === "Completed") audited.check();
        else await expectFailedClosed(session, audited, seen, session.host.trace.length);
      };
      return [`it took everything, from an engine that may write ${maxEvents} events`, steps];
    }),
});

const LONGEST_EVENT = 60 * 1024;

const lastEventFails = (name: string, ending: string, outcome = completed): Entry => ({
  name: `sink/last-event/${name}`,
  clause: "audit-failure-rolls-back",
  twin: QUIET,
  incomparable: true,
  async play(session) {
    const changes: Subject = { script: lines("count = count + 1", "push(list, count)", ending), grant: { exit: true } };
    await audit(session, { script: "let count = 0\nlet list = []" });
    await (await Audited.prepare(session, changes)).endsAs(outcome);
    const audited = await Audited.prepare(session, changes);
    session.sink.fault = { kind: "fails-once", executionId: audited.prepared.request.executionId, at: "Terminal" };
    session.expect(await audited.finish(), { outcome: AUDIT_FAILURE });
    const after = await session.run({ script: ensure("count == 1 and list == [1]") });
    session.expect(after, { outcome: [completed, AUDIT_FAILURE, { kind: "Refused", code: "AuditUnavailable" }] });
  },
});

export default [
  ...eachOperation,
  ...eachFault,
  eventBudget,
  ...cases("TM-AT-11", [
    lastEventFails("completed", ""),
    lastEventFails("exited", "exit(0)", exited(0)),
    {
      name: "sink/panics",
      clause: "audit-fails-closed",
      twin: QUIET,
      script: 'print("unaudited")',
      grant: { stdout: true },
      audit: {},
      inject: [{ method: "audit.submit", orders: [{ order: "panic", message: "the sink panicked" }] }],
      expect: { outcome: [AUDIT_FAILURE, internalFailure], calls: [] },
    },
    {
      name: "sink/re-enters-the-engine",
      clause: "audit-sink-cannot-re-enter",
      twin: QUIET,
      async play(session) {
        await session.build({ audit: {} });
        await session.step("createContext", { context: "other", engine: ENGINE });
        const { linked, request } = await session.prepare({ script: 'print("inner")', grant: { stdout: true } });
        const inner = { engine: ENGINE, context: "other", linked, request: { ...request, executionId: u128(0x1e) } };
        const outer = await session.prepare({ script: "let outer = 1" });
        session.host.inject({ method: "audit.submit", nth: 1, orders: [{ order: "reenter", ...inner }] });
        await session.execute(outer);
        const ran = session.host
          .calls("order.report")
          .some(({ params }) => params.finished?.outcome.kind === "Completed");
        session.check("a run started by the sink", !ran && !session.host.trace.some(needsAudit), "refused", "it ran");
      },
    },
  ]),
  ...cases("CAP-AT-30", [
    {
      name: "budget/bytes",
      clause: "audit-budget-fails-closed",
      twin: QUIET,
      async play(session) {
        // Each event holds a 32-byte hash and a 16-byte ID, so these calls need 720 KB in any encoding.
        const script = lines("let added = 1", block("for i in range(0, 5000)", "print(i)"));
        const audited = await Audited.build(session, {
          script,
          grant: { stdout: true },
          audit: { maxBytes: "280000" },
        });
        await expectFailedClosed(session, audited, await audited.finish(), session.host.trace.length);
      },
    },
    {
      name: "budget/one-huge-field",
      clause: "audit-event-size-is-bounded",
      twin: QUIET,
      async play(session) {
        const subject = {
          script: attempt("env(args()[0])", "let caught = true"),
          args: ["K".repeat(2 * LONGEST_EVENT)],
          grant: { env: {} },
        };
        const fields = (await audit(session, subject, [completed, AUDIT_FAILURE])).events.flatMap(fieldsOf);
        const shown = fields.find(({ value }) => value?.includes("K".repeat(16)))?.value;
        session.check("audit: a field of 120 KiB", !shown, "omitted whole", `${shown?.length} characters of it`);
      },
    },
  ]),
  ...cases("CAP-AT-24", [
    {
      name: "audit/real-folder-fails-closed",
      clause: "audit-fails-closed",
      twin: QUIET,
      incomparable: true,
      async play(session) {
        const osPath = session.context.scratch();
        const writing = (name: string): Subject => ({
          script: `write_file("${name}", "x")`,
          grant: { mounts: { default: { operations: mount().operations, osPath } } },
        });
        const sound = await audit(session, writing("allowed"));
        session.equal("audit: decisions", eventsNamed(sound, "CapabilityDecision").length > 0, true);
        const audited = await Audited.prepare(session, writing("refused"));
        session.sink.fault = {
          kind: "fails-for-good",
          executionId: audited.prepared.request.executionId,
          at: "CapabilityDecision",
        };
        session.expect(await audited.finish(), { outcome: AUDIT_FAILURE });
        session.equal(
          "files made",
          ["allowed", "refused"].filter((name) => existsSync(join(osPath, name))),
          ["allowed"],
        );
      },
    },
  ]),
];
