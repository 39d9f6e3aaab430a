/** A sink that fails during each operation, and an audit budget that runs out. */

import { EVERY_GRANT, LOOKUP, OPERATIONS } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Play } from "../../../harness/drivers/embedding/play.ts";
import { Audited, audit } from "../../../harness/models/audit/audited.ts";
import { fieldsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { eventsNamed } from "../../../harness/models/audit/checker/stream.ts";
import { atEachEvent } from "../../../harness/models/audit/sink-faults.ts";
import { PENDING_LOOKUPS } from "../../../harness/models/audit/subjects.ts";
import { AUDIT_FAILURE, expectFailedClosed, type Sweep, sweep, watched } from "../../../harness/models/audit/sweep.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { completed } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";
import { allowedCase } from "./host-calls.ts";
import { QUIET } from "./outcomes.ts";

const eachOperation = OPERATIONS.map(({ name, call, grant, register, outcome }) =>
  sweep("CAP-AT-30", {
    name: `sink-fails/${name}`,
    clause: ["audit-fails-closed", "audit-failure-rolls-back", "audit-started-precedes-work"],
    twin: allowedCase({ name }),
    subject: { script: watched(call), grant, register },
    outcome,
    trials: atEachEvent("fails-once"),
  }),
);

/** The least that a configuration may give, and what a call and Terminal may hold in reserve. */
const FEWEST_EVENTS = 4;
const RESERVED_EVENTS = 3;

const eachEventLimit: Sweep["trials"] = (sound, subject) =>
  Array.from({ length: sound.events.length + RESERVED_EVENTS - FEWEST_EVENTS + 1 }, (_, index) => {
    const maxEvents = FEWEST_EVENTS + index;
    const steps: Play = async (session) => {
      const audited = await Audited.build(session, { ...subject, audit: { maxEvents: String(maxEvents) } });
      const seen = await audited.finish();
      const { length } = audited.stream().events;
      const isAmple = maxEvents >= sound.events.length + RESERVED_EVENTS;
      session.check("audit: events", length <= maxEvents, `at most ${maxEvents}`, String(length));
      if (isAmple) session.expect(seen, { outcome: completed });
      if (seen.ending.kind === "Completed") audited.check();
      else await expectFailedClosed(session, audited, seen, session.host.trace.length);
      if (!isAmple) return;
      // The budget is each execution's own.
      const next = await Audited.prepare(session, subject, await session.createContext("next"));
      session.expect(await next.finish(), { outcome: completed });
    };
    return [`it took everything, from an engine that may write ${maxEvents} events`, steps];
  });

const eventBudgets = [
  sweep("CAP-AT-30", {
    name: "budget/events",
    clause: "audit-budget-fails-closed",
    twin: QUIET,
    subject: { script: lines("let added = 1", tried("print(1)"), "print(2)"), grant: { stdout: true } },
    trials: eachEventLimit,
  }),
  // The yield of a pending call comes between the call's own events.
  sweep("CAP-AT-30", {
    name: "budget/events-of-a-pending-call",
    clause: "audit-budget-fails-closed",
    twin: QUIET,
    backends: "none",
    subject: { ...PENDING_LOOKUPS, script: lines("let added = 1", "lookup(1)"), pends: ["function.call"] },
    trials: eachEventLimit,
  }),
];

const LONGEST_EVENT = 60 * 1024;

/** The engine may refuse the text, omit it or fail closed. But a denial that the script has caught is in the stream. */
function hugeDenials(): Cell[] {
  const calls = ["env(text)", "read_file(text)", 'write_file("f", text)', "lookup(text)"];
  return product({ call: calls, size: [LONGEST_EVENT / 16, LONGEST_EVENT - 16, 2 * LONGEST_EVENT] }).map(
    ({ call, size }) => [
      `${call} with ${size} bytes`,
      async (session) => {
        const audited = await Audited.build(session, {
          script: lines("let text = args()[0]", attempt(call)),
          args: ["K".repeat(size)],
          register: [LOOKUP],
          grant: { stdout: true },
        });
        const seen = await audited.finish();
        if (seen.ending.kind !== "Completed" || !["capability\n", "sandbox\n"].includes(seen.stdout)) return;
        const decisions = eventsNamed(audited.check(), "CapabilityDecision");
        // One call may have a decision for each authority.
        const denied = decisions.some(({ event }) => event.decision === "Deny");
        session.check("audit: the caught denial", denied, "a Deny decision", "none");
      },
    ],
  );
}

/** Ample for an event's envelope and its other fields. */
const REST_OF_AN_EVENT = 4096;

/** Each event fits, though those of one call together do not, and nor would a payload that is redacted. */
function largeEvents(): Cell[] {
  const calls = [
    { call: "env(text)", grant: { env: {} } },
    { call: "env(text)", grant: {} },
    { call: "read_file(text)", grant: {}, size: 2 * LONGEST_EVENT },
    { call: "lookup(text)", grant: EVERY_GRANT, size: 2 * LONGEST_EVENT },
  ];
  return calls.map(({ call, grant, size }) => [
    `${call}, granted ${Object.keys(grant).join(", ") || "nothing"}`,
    async (session) => {
      const script = lines("let text = args()[0]", tried(call), tried(call));
      const short = "K".repeat(16);
      const { events } = await audit(session, { script, grant, register: [LOOKUP], args: [short] });
      // An engine may show the text in several fields of one event.
      const copies = Math.max(1, ...events.map((event) => JSON.stringify(event).split(short).length - 1));
      const text = "K".repeat(size ?? Math.floor((LONGEST_EVENT - REST_OF_AN_EVENT) / copies));
      const audited = await Audited.prepare(
        session,
        { script, grant, args: [text] },
        await session.createContext("next"),
      );
      if (session.expect(await audited.finish(), { outcome: completed })) audited.check();
    },
  ]);
}

export default [
  ...eachOperation,
  ...eventBudgets,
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
        const subject = { script: tried("env(args()[0])"), args: ["K".repeat(2 * LONGEST_EVENT)], grant: { env: {} } };
        const fields = (await audit(session, subject, [completed, AUDIT_FAILURE])).events.flatMap(fieldsOf);
        const shown = fields.find(({ value }) => value?.includes("K".repeat(16)))?.value;
        session.check("audit: a field of 120 KiB", !shown, "omitted whole", `${shown?.length} characters of it`);
      },
    },
    everyCellOnce({ name: "budget/large-events", clause: "audit-event-size-is-bounded", twin: QUIET }, largeEvents),
    everyCellOnce({ name: "budget/huge-denial", clause: "audit-denial-has-three-events", twin: QUIET }, hugeDenials),
  ]),
];
