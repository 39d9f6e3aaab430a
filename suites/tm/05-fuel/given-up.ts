/** What a pending call has cost stays spent however it is given up, and a detached one pays for its whole response. */
import type { Usage } from "../../../adapter/budget.ts";
import type { HostMethod } from "../../../adapter/host.ts";
import type { Resource } from "../../../adapter/names.ts";
import { operationNamed } from "../../../harness/catalog/operations.ts";
import { CONTROLLED, GIVING_UP } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { usageOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { Audited } from "../../../harness/models/audit/audited.ts";
import { eventsNamed } from "../../../harness/models/audit/checker/stream.ts";
import { cases, product } from "../../../harness/rows/index.ts";
import { rangeFindings } from "../../../harness/rows/ledger.ts";
import { QUIET } from "../../twins.ts";

const SPENT_BY_THE_REQUEST: Resource[] = ["Fuel", "HostCalls", "HostRequestBytes", "InputCalls", "OutputCalls"];

function amountOf(usage: Usage, resource: Resource, part: "committed" | "reserved" = "committed"): bigint {
  return BigInt(usage[part][resource] ?? 0);
}

async function givenUp(session: Session, name: string, stop: string): Promise<void> {
  const { call, grant, register, methods } = operationNamed(name);
  const audited = await Audited.build(session, {
    ...CONTROLLED,
    script: call,
    grant: { ...grant, cooperative: true },
    register: register?.map((spec) => ({ ...spec, cooperative: true })),
  });
  const tickets = new Tickets(session, (method: HostMethod) => method === methods[0]);
  const execution = await audited.start();
  await execution.reach("HostCallPending");
  const waiting = usageOf(execution.polls.at(-1));
  await GIVING_UP[stop]?.(execution, session);

  const stream = audited.stream();
  const end = eventsNamed(stream, "Terminal")[0]?.event.usage;
  // Other cases ask for these.
  if (!waiting || !end || tickets.issued.length === 0) session.skip("the engine tells no usage around a pending call");
  const isDetached = eventsNamed(stream, "HostCallFinished").some(({ event }) => event.outcome === "Detached");
  const owed = SPENT_BY_THE_REQUEST.map((resource): [Resource, bigint] => [resource, amountOf(waiting, resource)]);
  if (isDetached) {
    const response = "HostResponseBytes";
    owed.push([response, amountOf(waiting, response) + amountOf(waiting, response, "reserved")]);
  }
  for (const [resource, least] of owed) {
    session.findings.push(...rangeFindings(`usage of ${resource}`, amountOf(end, resource), { least: `${least}` }));
  }
}

export default cases("TM-AT-05", [
  everyCell(
    { name: "pending/given-up", clause: "sent-request-is-not-refunded", twin: QUIET, phase: 6, backends: "none" },
    () =>
      product({ name: ["lookup", "input", "print", "now", "read_file", "list_dir"], stop: Object.keys(GIVING_UP) }).map(
        ({ name, stop }): Cell => [`${name} pends until ${stop}`, (session) => givenUp(session, name, stop)],
      ),
  ),
]);
