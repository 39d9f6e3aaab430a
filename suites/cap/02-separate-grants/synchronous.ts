/** A synchronous adapter runs on the caller's thread, and so may not block (CAP 2(6), 4). */

import type { HostMethod } from "../../../adapter/host.ts";
import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { EVERY_GRANT, HOST_CALLS, LOOKUP, MODULE, OPERATIONS } from "../../../harness/catalog/operations.ts";
import { needOptionalOrder } from "../../../harness/drivers/embedding/configuration.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { isEffect } from "../../../harness/rows/calls.ts";
import { cases, completed, lines } from "../../../harness/rows/index.ts";

const METHODS = new Set<HostMethod>([...HOST_CALLS.map(({ method }) => method), ...LINK_METHODS, "stdout.flush"]);

async function staysOnItsThread(session: Session): Promise<void> {
  needOptionalOrder(session, "checkThread");
  await session.build({ register: [LOOKUP] });
  const inject = [...METHODS].map((method) => ({ method, orders: [{ order: "checkThread" as const }] }));
  for (const { name, call, methods } of OPERATIONS) {
    if (methods.length === 0) continue;
    const seen = await session.run({ script: lines(`import "${MODULE}"`, call), grant: EVERY_GRANT, inject });
    session.given(seen, { outcome: completed });
    const answers = seen.calls.flatMap((each) => (each.method === "order.report" ? [each.params.sameThread] : []));
    const asked = seen.calls.filter(({ method }) => METHODS.has(method));
    const moved = asked.find((_, index) => answers[index] !== true);
    const actual = moved ? `${moved.method} on another` : "no call";
    if (!session.check(`thread of ${name}`, !moved && seen.calls.some(isEffect), "the caller's", actual)) return;
  }
}

async function refusesBlocking(session: Session): Promise<void> {
  session.need("buildEngine", await session.tryBuild({ register: [LOOKUP] }));
  const { status } = await session.tryBuild({ register: [{ ...LOOKUP, mayBlock: true }] }, { engine: "blocking" });
  session.equal("registering it with may_block", status, "refused");
}

export default cases("CAP-AT-02", [
  { name: "callers-thread", clause: "adapters-run-on-the-callers-thread", play: staysOnItsThread },
  { name: "may-block", clause: "adapters-do-not-block", backends: "none", play: refusesBlocking },
]);
