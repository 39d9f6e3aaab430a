/** A stop in the middle of a long module, or of an import graph. */
import type { Order } from "../../../adapter/orders.ts";
import type { Call } from "../../../fakes/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { CANCEL, CONTROLLED } from "../../catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../cells.ts";
import { Execution } from "../../drivers/embedding/execution.ts";
import type { Session } from "../../drivers/embedding/session.ts";
import type { CodeEntry } from "../../rows/cases.ts";
import { lines, type OutcomePattern } from "../../rows/index.ts";
import { LARGEST_CHUNK } from "../../rows/ledger.ts";

const CHUNK = 16 * 1024;
/** An engine may gather short chunks into one of the largest size before it looks again. */
const SLACK = Number(LARGEST_CHUNK);
const LONG = `1${" ".repeat(SLACK + CHUNK)}`;

const GRAPH = {
  ...CONTROLLED,
  script: lines('import "long"', 'import "outer"', 'import "last"'),
  grant: {
    modules: {
      long: { source: LONG, chunkBytes: CHUNK },
      outer: 'import "long"',
      last: "1",
    },
  },
};

interface Place {
  /** Which opening of `long`. An engine need not read it a second time. */
  opening: number;
  /** How much of it has been read before the call that brings the stop. */
  after: number;
}

const PLACES: Record<string, Place> = {
  "the first chunk of a module": { opening: 1, after: 0 },
  "the first chunk of a module that is known": { opening: 2, after: 0 },
  "the end of a module that is known": { opening: 2, after: LONG.length },
};

function bytesRead(calls: Call[]): number {
  let bytes = 0;
  for (const { method, reply } of calls) {
    if (method !== "source.readChunk" || reply.status !== "ok" || !("bytes" in reply.value)) continue;
    bytes += (reply.value.bytes?.length ?? 0) / 2;
  }
  return bytes;
}

const isResolve = ({ method }: Call): boolean => method === "resolver.resolve";
const opensLong = (call: Call): boolean => call.method === "resolver.resolve" && call.params.specifier.endsWith("long");

async function stopped(
  session: Session,
  order: Order,
  outcome: OutcomePattern,
  place: Place,
  link: boolean,
): Promise<void> {
  await session.build(CONTROLLED);
  const { host } = session;
  let stoppedAt: number | undefined;
  host.beforeCall = (method, index) => {
    if (stoppedAt !== undefined || method !== "source.readChunk") return;
    const opened = host.trace.findLastIndex(isResolve);
    if (host.trace.filter(opensLong).length !== place.opening || !opensLong(host.trace[opened] as Call)) return;
    if (bytesRead(host.trace.slice(opened)) < place.after) return;
    stoppedAt = index;
    host.inject({ method, nth: 1, orders: [order] });
  };
  const seen = await (link ? session.run(GRAPH) : (await Execution.start(session, GRAPH, { link })).finish());
  if (stoppedAt === undefined) return;
  session.expect(seen, { outcome });
  const later = host.trace.slice(stoppedAt + 1);
  const bytes = bytesRead(later);
  session.check("source read after the stop", bytes <= SLACK, `at most ${SLACK} bytes`, `${bytes}`);
  // The deadline need only be noticed before the next module is read.
  if (order === CANCEL)
    session.equal("imports resolved after the cancel", later.filter(isResolve).map(showRequest), []);
}

export function stopsWithinALink(name: string, clause: string, order: Order, outcome: OutcomePattern): CodeEntry[] {
  // At the end of a module only a cancel has anything left to prevent.
  const places = Object.entries(PLACES).filter(([, { after }]) => after === 0 || order === CANCEL);
  const cells = (link: boolean) => (): Cell[] =>
    (link ? places : places.slice(0, 1)).map(([label, place]) => [
      label,
      (session) => stopped(session, order, outcome, place, link),
    ]);
  return [
    everyCellOnce({ name: `${name}-within-a-link/separate`, clause }, cells(true)),
    everyCellOnce({ name: `${name}-within-a-link/polled`, clause, phase: 4 }, cells(false)),
  ];
}
