/** Every kind of host call in the stream: allowed, denied, failing and stopped. */

import { hostError } from "../../../fakes/host.ts";
import { CANCELLED } from "../../../fakes/stops.ts";
import { HOST_CALLS, MODULE, mount, OPERATIONS, type Operation } from "../../../harness/catalog/operations.ts";
import { SITES, tried } from "../../../harness/catalog/sites.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { type HostCall, hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import type { Stream } from "../../../harness/models/audit/checker/stream.ts";
import { cases, type Scenario } from "../../../harness/rows/cases.ts";
import { cancelled, denied, terminalHostError } from "../../../harness/rows/outcomes.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";
import { QUIET } from "./outcomes.ts";

/** Twice, so that an engine which records only the first call, or reuses its IDs, shows. */
function twice({ call, grant, register }: Operation): Subject {
  return { script: lines(tried(call), tried(call)), grant, register };
}

export function allowedCase({ name }: { name: string }): string {
  return `call/${name}/allowed`;
}

function expectCalls(session: Session, calls: HostCall[], outcomes: string[]): void {
  const recorded = calls.map(({ finished }) => finished?.outcome);
  session.equal("audit: recorded host calls", recorded, outcomes);
}

/** An engine may record the opening of a file or module, and each read or write, as calls of their own. */
function callsReaching(stream: Stream, method: string | undefined): HostCall[] {
  const calls = hostCallsOf(stream);
  const served = (call: HostCall): boolean => call.effects.some((effect) => effect.method === method);
  return calls.filter((call) => served(call) || call.effects.length === 0);
}

function allowed(operation: Operation): Scenario {
  return {
    name: `call/${operation.name}/allowed`,
    clause: [
      "audit-call-has-three-events",
      "audit-call-ids",
      "audit-allow-precedes-effect",
      "audit-finish-precedes-result",
    ],
    twin: QUIET,
    async play(session) {
      const stream = await audit(session, twice(operation), operation.outcome);
      const calls = hostCallsOf(stream);
      if (operation.methods.length === 0) {
        expectCalls(session, calls, operation.name === "exit" ? ["Success"] : ["Success", "Success"]);
        return;
      }
      // The second may find the work of the first in its way.
      expectCalls(session, callsReaching(stream, operation.methods[0]).slice(0, 1), ["Success"]);
      const idle = calls.filter(({ effects }) => effects.length === 0).length;
      const actual = `${calls.length}, of which ${idle} did not`;
      session.check("audit: host calls", calls.length >= 2 && idle === 0, "two or more that reach the host", actual);
    },
  };
}

function withheld({ file }: Operation): Grants[] {
  if (!file) return [{}];
  const lacking = file.needs.map((missing) => ["Import" as const, ...file.needs.filter((need) => need !== missing)]);
  return [
    {},
    { mounts: { other: mount() } },
    ...lacking.map((operations) => ({ mounts: { default: mount(operations) } })),
  ];
}

function refused(operation: Operation): Scenario {
  return {
    name: `call/${operation.name}/denied`,
    clause: "audit-denial-has-three-events",
    twin: allowedCase(operation),
    async play(session) {
      await session.build({ register: operation.register, audit: {} });
      for (const grant of withheld(operation)) {
        const stream = await (await Audited.prepare(session, { ...twice(operation), grant })).endsAs();
        expectCalls(session, hostCallsOf(stream), ["Denied", "Denied"]);
      }
    },
  };
}

function failing({ name, operation, method }: (typeof HOST_CALLS)[number]): Scenario {
  return {
    name: `call/${name}/failing`,
    clause: "audit-failure-closes-the-call",
    twin: allowedCase(operation),
    async play(session) {
      const failed = await audit(session, {
        ...twice(operation),
        inject: [{ method, reply: hostError("unavailable") }],
      });
      expectCalls(session, callsReaching(failed, method), ["HostError", "HostError"]);
      const stopped = await Audited.prepare(session, { ...twice(operation), inject: [{ method, reply: CANCELLED }] });
      session.equal("audit: number of host calls", callsReaching(await stopped.endsAs(cancelled), method).length, 1);
    },
  };
}

const IMPORTS: Subject = {
  script: lines(`import "${MODULE}"`, 'import "@lib/last.tsg"'),
  grant: {
    modules: { [MODULE]: 'import "@lib/inner.tsg"', "@lib/inner.tsg": "let a = 1", "@lib/last.tsg": "let b = 2" },
  },
  polled: "unlinked",
};

const imports: Scenario[] = [
  {
    name: "call/import/allowed",
    clause: ["audit-covers-imports", "audit-allow-precedes-effect"],
    twin: QUIET,
    async play(session) {
      const calls = hostCallsOf(await audit(session, IMPORTS));
      const resolving = calls.filter(({ effects }) => effects.some(({ method }) => method === "resolver.resolve"));
      expectCalls(session, resolving, ["Success", "Success", "Success"]);
    },
  },
  {
    name: "call/import/denied",
    clause: "audit-covers-imports",
    twin: "call/import/allowed",
    async play(session) {
      const stream = await audit(session, { ...IMPORTS, script: `import "${MODULE}"`, grant: {} }, denied);
      expectCalls(session, hostCallsOf(stream), ["Denied"]);
    },
  },
  {
    name: "call/import/failing",
    clause: "audit-covers-imports",
    twin: "call/import/allowed",
    async play(session) {
      const inject = [{ method: "resolver.resolve" as const, nth: 2, reply: hostError("unavailable") }];
      const stream = await audit(session, { ...IMPORTS, inject }, terminalHostError());
      expectCalls(session, hostCallsOf(stream).slice(-1), ["HostError"]);
    },
  },
];

const BODY = "x".repeat(1000);

export default cases("CAP-AT-30", [
  ...OPERATIONS.flatMap((operation) => [allowed(operation), refused(operation)]),
  ...HOST_CALLS.map(failing),
  ...imports,
  {
    name: "call/from-every-site",
    clause: "audit-denial-has-three-events",
    twin: "call/now/denied",
    async play(session) {
      const sites = Object.values(SITES).map((site) => tried(site("now()")));
      const stream = await audit(session, { script: lines(...sites), grant: {} });
      expectCalls(session, hostCallsOf(stream), Array(sites.length).fill("Denied"));
    },
  },
  {
    name: "call/byte-counts",
    clause: "audit-counts-payload-bytes",
    twin: allowedCase({ name: "write_file" }),
    async play(session) {
      const script = lines(`write_file("f", "${BODY}")`, 'read_file("f")');
      const calls = hostCallsOf(await audit(session, { script, grant: { mounts: { default: mount() } } }));
      const sizes = {
        request_bytes: calls.map(({ started }) => Number(started.requestBytes)),
        response_bytes: calls.map(({ finished }) => Number(finished?.responseBytes)),
      };
      for (const [field, counts] of Object.entries(sizes)) {
        const total = counts.reduce((sum, count) => sum + count, 0);
        session.check(`audit: ${field}`, total >= BODY.length, `at least ${BODY.length} in all`, String(total));
      }
    },
  },
]);
