/** A sink that fails, acknowledges wrongly, panics or starts a run. */

import type { SinkFaultKind } from "../../../fakes/audit.ts";
import { u128 } from "../../../fakes/function.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { PANIC_TEXT, panicIn } from "../../../harness/catalog/stops.ts";
import { ENGINE } from "../../../harness/drivers/embedding/session.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { needsAudit } from "../../../harness/models/audit/checker/delivery.ts";
import { showEvent } from "../../../harness/models/audit/checker/stream.ts";
import { atEachEvent } from "../../../harness/models/audit/sink-faults.ts";
import { MIXED_CALLS, PENDING_LOOKUPS } from "../../../harness/models/audit/subjects.ts";
import { AUDIT_FAILURE, batchHeads, sweep, watched } from "../../../harness/models/audit/sweep.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, exited, internalFailure } from "../../../harness/rows/outcomes.ts";
import { ensure, lines } from "../../../harness/rows/script.ts";
import { QUIET } from "../../twins.ts";

const SUBJECTS: Record<string, Subject> = {
  polled: MIXED_CALLS,
  run: { ...MIXED_CALLS, polled: undefined },
  sliced: {
    script: lines("let added = 1", "print(1 + 2 + 3)", "print(4)"),
    grant: { stdout: true },
    polled: "linked",
    maxFuel: 16,
  },
  pending: { ...PENDING_LOOKUPS, script: watched("lookup(1)"), pends: ["function.call"] },
};

const FAULTS: [SinkFaultKind, subjects: string[]][] = [
  ["fails-once", ["polled", "sliced", "pending"]],
  ["fails-retryably", ["polled"]],
  ["fails-for-good", ["polled", "run"]],
  ["acks-foreign-id", ["run"]],
  ["acks-unsent-event", ["run"]],
  ["acks-too-few", ["run"]],
];

const eachFault = FAULTS.flatMap(([kind, names]) =>
  names.map((name) =>
    sweep("TM-AT-11", {
      name: `sink/${kind}/${name}`,
      clause: kind.startsWith("acks")
        ? ["audit-checks-acknowledgements"]
        : ["audit-fails-closed", "audit-failure-rolls-back"],
      twin: QUIET,
      subject: SUBJECTS[name] as Subject,
      trials: atEachEvent(kind),
    }),
  ),
);

const lastEventFails = (name: string, ending: string, outcome = completed): Entry => ({
  name: `sink/last-event/${name}`,
  clause: "audit-failure-rolls-back",
  twin: QUIET,
  incomparable: true,
  async play(session) {
    const changes: Subject = { script: lines("count = count + 1", "push(list, count)", ending), grant: { exit: true } };
    await audit(session, { script: lines("let count = 0", "let list = []", "let loads = 0") });
    await (await Audited.prepare(session, changes)).endsAs(outcome);
    const grant = { exit: true, modules: { m: "loads = loads + 1" } };
    const audited = await Audited.prepare(session, { script: lines('import "m"', changes.script), grant });
    audited.breakSink("fails-once", "Terminal");
    session.expect(await audited.finish(), { outcome: AUDIT_FAILURE });
    const undone = ensure("count == 1 and len(list) == 1 and list[0] == 1 and loads == 1");
    const after = await session.run({ script: lines('import "m"', undone), grant });
    session.expect(after, { outcome: [completed, AUDIT_FAILURE, { kind: "Refused", code: "AuditUnavailable" }] });
  },
});

const panicking = sweep("TM-AT-11", {
  name: "sink/panics-at-each-batch",
  clause: "audit-fails-closed",
  twin: QUIET,
  backends: "none",
  subject: { script: lines("let added = 1", "print(1)"), grant: { stdout: true } },
  trials: (sound, subject) =>
    batchHeads(sound).map(([batch, at]) => [
      `it panicked at the batch that holds event ${showEvent(at)}`,
      async (session) => {
        const inject = panicIn("audit.submit")?.map((injection) => ({ ...injection, nth: batch + 1 }));
        const seen = await (await Audited.build(session, { ...subject, inject })).finish();
        session.expect(seen, { outcome: [AUDIT_FAILURE, internalFailure], hidden: [PANIC_TEXT] });
        const since = seen.calls.findIndex(({ reply }) => reply.orders);
        session.equal("effects after the panic", seen.calls.slice(since).filter(needsAudit).map(showRequest), []);
        const { ending } = await session.run({ script: "added" });
        session.check("rollback", ending.kind !== "Completed", "`added` is gone", "it is there");
      },
    ]),
});

export default [
  ...eachFault,
  panicking,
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
        await session.createContext("other");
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
];
