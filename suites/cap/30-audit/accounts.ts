/** Charges, yields and pauses in the stream. */

import { EVERY_GRANT, LOOKUP } from "../../../harness/catalog/operations.ts";
import type { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { charged } from "../../../harness/models/audit/checker/accounts.ts";
import { fieldsOf, hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { eventsNamed, type Stream, variantOf } from "../../../harness/models/audit/checker/stream.ts";
import { PENDING_LOOKUPS } from "../../../harness/models/audit/subjects.ts";
import { cases, type Scenario } from "../../../harness/rows/cases.ts";
import { CUMULATIVE, consumed } from "../../../harness/rows/ledger.ts";
import { cancelled, completed } from "../../../harness/rows/outcomes.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";
import { QUIET } from "./outcomes.ts";

const MOST_MERGED = 256;
const MOST_ROUNDS = 200;
const REASONS =
  "Statement Expression Operation Function Loop HostCall BulkElements BulkBytes Allocation Source Input Output";

function looping(times: number): string {
  return lines("let n = 0", block(`while n < ${times}`, "n = n + 1"));
}

const SLICED: Subject = {
  script: lines(looping(5), "print(n)", looping(3)),
  grant: { stdout: true },
  polled: "linked",
  maxFuel: 16,
  token: "live",
};

function expectYield(session: Session, stream: Stream, reason: string): void {
  for (const name of ["Yielded", "Resumed"] as const) {
    const reasons = eventsNamed(stream, name).map(({ event }) => variantOf(event.reason));
    session.check(`audit: ${name}`, reasons.includes(reason), `one for ${reason}`, reasons.join(", ") || "none");
  }
}

async function waitingForTheHost(session: Session): Promise<[Audited, Execution]> {
  const audited = await Audited.build(session, PENDING_LOOKUPS);
  new Tickets(session, (method) => method === "function.call");
  const execution = await audited.start();
  await execution.reach("HostCallPending");
  return [audited, execution];
}

function expectInterrupted(session: Session, stream: Stream): void {
  const outcomes = hostCallsOf(stream).map(({ finished }) => finished?.outcome);
  const closed = outcomes.length === 1 && (outcomes[0] === "Cancelled" || outcomes[0] === "Detached");
  session.check("audit: the call that was pending", closed, "Cancelled or Detached", outcomes.join(", ") || "none");
}

export default cases("CAP-AT-30", [
  {
    name: "charges/merged",
    clause: ["audit-charges-are-merged", "audit-charges-add-up"],
    twin: QUIET,
    async play(session) {
      const stream = await audit(session, { script: looping(600) });
      const counts = eventsNamed(stream, "BudgetCharged").map(({ event }) => event.chargeCount);
      const [events, most] = [counts.length, Math.max(...counts)];
      session.check("audit: charge events", events < 600, "fewer than the 600 iterations", `${events}`);
      const merged = most > 1 && most <= MOST_MERGED;
      session.check("audit: charge_count", merged, `at most ${MOST_MERGED}, and not all 1`, `${most}`);
    },
  },
  {
    name: "charges/reasons",
    clause: "audit-charges-are-merged",
    twin: QUIET,
    async play(session) {
      const script = lines(looping(2), block("fn ask()", "return input()"), 'print(range(0, n), ask() + "!")');
      const stream = await audit(session, { script, grant: { stdin: "line\n", stdout: true } });
      const reasons = new Set(eventsNamed(stream, "BudgetCharged").map(({ event }) => variantOf(event.reason)));
      const unknown = [...reasons].filter((reason) => !REASONS.split(" ").includes(reason));
      const missing = ["Statement", "Expression", "Function", "Loop"].filter((reason) => !reasons.has(reason));
      session.equal("audit: reasons that are none of the twelve", unknown, []);
      session.equal("audit: reasons with no charge of their own", missing, []);
    },
  },
  {
    name: "charges/heap",
    clause: "audit-charges-add-up",
    twin: QUIET,
    async play(session) {
      const { events } = await audit(session, { script: "let kept = range(0, 100)" });
      const bytes = charged(events, "HeapBytes");
      session.check("audit: heap charged for a List of 100", bytes > 0n, "some bytes", String(bytes));
    },
  },
  {
    name: "charges/heap-of-a-used-context",
    clause: "audit-charges-add-up",
    twin: "charges/heap",
    backends: "none",
    async play(session) {
      await audit(session, { script: "let kept = range(0, 100)" });
      // What the context holds is left alone, grown, shared and let go. The checker adds up each stream.
      for (const script of ["let other = [1]", "push(kept, 1)", "let both = [kept, kept]", "kept = [0]\nboth = 0"]) {
        const { events } = await (await Audited.prepare(session, { script })).endsAs();
        const bytes = charged(events, "HeapBytes");
        session.check("audit: heap charged on a used context", bytes > 0n, "some bytes", String(bytes));
      }
    },
  },
  {
    name: "charges/flushed-before-a-call",
    clause: "audit-charges-are-merged",
    twin: QUIET,
    async play(session) {
      const stream = await audit(session, { script: lines(looping(10), "print(n)"), grant: { stdout: true } });
      const before = stream.events.slice(0, hostCallsOf(stream)[0]?.at.sequence);
      const [flushed, all] = [charged(before, "Fuel"), charged(stream.events, "Fuel")];
      session.check("audit: fuel reported before the call", flushed * 2n > all, "the loop's", `${flushed} of ${all}`);
    },
  },
  {
    name: "charges/flushed-before-a-denial",
    clause: "audit-charges-are-merged",
    twin: QUIET,
    backends: "none",
    async play(session) {
      const [calls, elements] = [["now()", "print(1)", "print(2)", "now()"], 300];
      const script = lines(...calls.flatMap((call) => [`range(0, ${elements})`, attempt(call, "")]));
      const stream = await audit(session, { script, grant: { stdout: true } });
      const denials = hostCallsOf(stream).filter(({ finished }) => finished?.outcome === "Denied");
      const all = charged(stream.events, "Fuel");
      // Each call follows a quarter of the work. A print may be several calls, so the denials mark the places.
      for (const [index, { at }] of denials.entries()) {
        const flushed = charged(stream.events.slice(0, at.sequence), "Fuel");
        const eighths = index === 0 ? 1n : 7n;
        const expected = `over ${eighths} eighths`;
        session.check(
          "audit: fuel reported before a denial",
          flushed * 8n > all * eighths,
          expected,
          `${flushed} of ${all}`,
        );
      }
    },
  },
  {
    name: "charges/auditing-is-free",
    clause: "audit-costs-no-script-budget",
    twin: QUIET,
    async play(session) {
      const subject = { script: lines(looping(3), 'print("a")', 'print("b")'), grant: { stdout: true } };
      await session.build();
      const plain = await session.run(subject);
      session.given(plain, { outcome: completed });
      // The same names serve again for an engine with a sink.
      await session.embedding.begin(session.host);
      const { usage } = await audit(session, subject);
      const amounts = (of = usage): string[] => CUMULATIVE.map((name) => `${name} ${of && consumed(of, name)}`);
      session.equal("usage with a sink", amounts(), amounts(plain.usage));
      const counted = ["HostCalls", "OutputCalls", "OutputBytes"] as const;
      const calls = usage && counted.map((resource) => Number(consumed(usage, resource)));
      session.equal("host calls, output calls and output bytes", calls, [2, 2, 4]);
    },
  },
  ...Object.entries({ read_file: '"f"', rename: '"f", "moved"' }).map(
    ([name, paths]): Scenario => ({
      name: `payload/path-of-${name}`,
      clause: "audit-counts-payload-bytes",
      twin: QUIET,
      async play(session) {
        const { events } = await audit(session, {
          script: `${name}(${paths})`,
          register: [LOOKUP],
          grant: EVERY_GRANT,
        });
        const classes = events.flatMap(fieldsOf).map((field) => field.class);
        session.check("audit: fields", classes.includes("Path"), "one of class Path", classes.join(", ") || "none");
      },
    }),
  ),
  {
    name: "yield/slices",
    clause: "audit-records-yields",
    twin: QUIET,
    play: async (session) => expectYield(session, await audit(session, SLICED), "SliceFuelExhausted"),
  },
  {
    name: "yield/after-other-charges",
    clause: ["audit-records-yields", "audit-charges-add-up"],
    twin: "yield/slices",
    backends: "none",
    async play(session) {
      // Slices end after a response and after new strings, and the heap rises and falls.
      const script = lines(
        "let line = input()",
        "let big = range(0, 100)",
        "big = 0",
        looping(3),
        "line = line + line",
        looping(3),
      );
      const subject: Subject = {
        script: lines(block("if true", script), looping(3)),
        grant: { stdin: "line\n" },
        polled: "linked",
        maxFuel: 32,
      };
      expectYield(session, await audit(session, subject), "SliceFuelExhausted");
    },
  },
  {
    name: "yield/pending-call",
    clause: "audit-records-yields",
    twin: QUIET,
    async play(session) {
      const stream = await audit(session, { ...PENDING_LOOKUPS, pends: ["function.call"] });
      expectYield(session, stream, "HostCallPending");
      const waits = eventsNamed(stream, "Yielded").filter(({ event }) => variantOf(event.reason) === "HostCallPending");
      session.check("audit: Yielded", waits.length >= 2, "one for each of two pending calls", `${waits.length}`);
      const outcomes = hostCallsOf(stream).map(({ finished }) => finished?.outcome);
      session.equal("audit: recorded host calls", outcomes, ["Success", "Success"]);
    },
  },
  ...[true, false].map(
    (polled): Scenario => ({
      name: polled ? "yield/pause" : "yield/pause-with-no-poll",
      clause: "audit-records-pauses",
      twin: "yield/slices",
      async play(session: Session) {
        const audited = await Audited.build(session, SLICED);
        const execution = await audited.start();
        await execution.reach("SliceFuelExhausted", SLICED);
        session.need("pause", await execution.pause());
        if (polled) await execution.poll();
        session.need("resume", await execution.resume());
        expectYield(session, await audited.endsAs(), "HostPaused");
      },
    }),
  ),
  {
    name: "yield/two-at-once",
    clause: ["audit-records-yields", "audit-sequence-is-unbroken"],
    twin: "yield/slices",
    async play(session) {
      await session.build({ audit: {}, admission: { maxActive: 2, maxQueued: 1 } });
      const subject: Subject = { script: lines(looping(3), attempt("now()", "n = 0"), looping(2)), polled: "linked" };
      const running = new Map<Audited, Execution>();
      for (const context of ["first", "second", "queued"]) {
        await session.createContext(context);
        const audited = await Audited.prepare(session, subject, context);
        running.set(audited, await audited.start());
      }
      for (let round = 0; round < MOST_ROUNDS; round++) {
        for (const execution of running.values()) if (!execution.seen) await execution.poll(SLICED.maxFuel);
      }
      const streams: Stream[] = [];
      for (const audited of running.keys()) streams.push(await audited.endsAs());
      expectYield(session, streams.at(-1) as Stream, "AdmissionQueued");
    },
  },
  {
    name: "yield/cancelled-between-polls",
    clause: "audit-ends-with-terminal",
    twin: "yield/slices",
    async play(session) {
      const audited = await Audited.build(session, SLICED);
      const execution = await audited.start();
      await execution.reach("SliceFuelExhausted", SLICED);
      await execution.cancel();
      await audited.endsAs(cancelled);
    },
  },
  {
    name: "yield/cancelled-while-pending",
    clause: "audit-failure-closes-the-call",
    twin: "yield/pending-call",
    async play(session) {
      const [audited, execution] = await waitingForTheHost(session);
      await execution.cancel();
      expectInterrupted(session, await audited.endsAs(cancelled));
    },
  },
  {
    name: "yield/dropped-while-pending",
    clause: ["audit-ends-with-terminal", "audit-failure-closes-the-call"],
    twin: "yield/pending-call",
    async play(session) {
      const [audited, execution] = await waitingForTheHost(session);
      await execution.drop();
      // The events of a dropped execution may wait for the engine's next piece of work.
      await session.run({ script: "let idle = 1" });
      expectInterrupted(session, audited.check());
    },
  },
]);
