/** What must hold of the accounts of every metered run and of every poll, whatever the case is about. */
import type { Usage } from "../../../adapter/budget.ts";
import type { HostMethod } from "../../../adapter/host.ts";
import type { Resource } from "../../../adapter/names.ts";
import type { Call } from "../../../fakes/host.ts";
import type { Finding } from "../../case.ts";
import { CUMULATIVE, consumed, ledgerFindings, rangeFindings } from "../../rows/ledger.ts";
import { AT_LINK } from "../../variations/shape.ts";
import type { Observation, Prepared } from "./observation.ts";

const HOST_CALL_FUEL = 10;
const DEFAULT_SLICE = 10_000;
/** Two of the largest steps of bulk work. */
const SLICE_SLACK = 512;

/** A script's call reaches these once. A file builtin or a `print` may reach its fake several times. */
const ONCE_A_CALL: HostMethod[] = ["function.call", "clock.now", "stdin.readLine"];

/** Linking may have had other limits, and the peak for one item may be that of a value from an earlier run. */
const SPENT_BY_A_RUN: Resource[] = ["HeapBytes", ...CUMULATIVE.filter((name) => !AT_LINK.includes(name))];

/** The fake stopped the call, or drew on the budget itself, so the engine's own charges cannot be told apart. */
function meddles({ reply }: Call): boolean {
  return (
    reply.status === "control" || (reply.orders ?? []).some(({ order }) => order !== "cancel" && order !== "setClock")
  );
}

function madeBy({ request }: Prepared, calls: Call[]): Call[] {
  return calls.filter(({ params }) => "context" in params && params.context?.executionId === request.executionId);
}

/** The least that a run must have paid for the requests that left it. */
function owedFor(calls: Call[]): Partial<Record<Resource, number>> {
  const count = (...methods: HostMethod[]): number => calls.filter(({ method }) => methods.includes(method)).length;
  const written = (method: HostMethod): number =>
    calls.reduce(
      (sum, call) => sum + (call.method === method && "bytes" in call.params ? call.params.bytes.length / 2 : 0),
      0,
    );
  const printed = Math.min(count("stdout.write"), 1);
  const usedFiles = Number(calls.some(({ method }) => method.startsWith("dir.")));
  const hostCalls = count(...ONCE_A_CALL) + printed + usedFiles;
  return {
    Fuel: HOST_CALL_FUEL * hostCalls,
    HostCalls: hostCalls,
    InputCalls: count("stdin.readLine"),
    OutputCalls: printed,
    OutputBytes: written("stdout.write"),
    HostRequestBytes: written("file.write"),
  };
}

/** A run that went to its end kept to the limits of its request, whoever did the spending. */
function* excessFindings({ usage, ending, prepared }: Observation): Iterable<Finding> {
  if (!usage || (ending.kind !== "Completed" && ending.kind !== "Exited")) return;
  for (const resource of SPENT_BY_A_RUN) {
    const most = prepared.request.budget?.limits?.[resource];
    yield* rangeFindings(`usage of ${resource}`, consumed(usage, resource), { most });
  }
}

/** However it ended, its counters add up and cover what the fakes saw it do. `calls` are those of this one run. */
export function* accountFindings(seen: Observation, calls: Call[]): Iterable<Finding> {
  const { usage, ledger, prepared } = seen;
  yield* excessFindings(seen);
  if (!usage || seen.ending.kind === "InternalFailure" || calls.some(meddles)) return;
  // Which limit applies is the case's own business: a link, a descriptor or a full context may bring another.
  yield* ledgerFindings({ ledger: { ...ledger, limits: {} }, calls }, { usage: {}, failure: { limit: {} } });
  for (const [resource, owed] of Object.entries(owedFor(madeBy(prepared, calls)))) {
    const paid = consumed(usage, resource as Resource);
    if (paid >= owed) continue;
    yield {
      check: `usage of ${resource} against the host calls`,
      expected: `at least ${owed}`,
      actual: `${paid}`,
      signature: "too little",
      clause: "sent-request-is-not-refunded",
    };
  }
}

export interface Slice {
  maxFuel: number | undefined;
  /** As of the last poll that told, and of this one. */
  before: Usage | undefined;
  after: Usage;
  /** Every call on the fakes during the poll. */
  calls: Call[];
  /** One charge may be of any size: a descriptor's price, an adapter's own charge, or a module at link. */
  hasLargeCharges: boolean;
}

/** A poll keeps to its slice, and takes back nothing that an earlier one committed. */
export function* sliceFindings(prepared: Prepared, slice: Slice): Iterable<Finding> {
  const { maxFuel = DEFAULT_SLICE, before, after } = slice;
  const overrun = (check: string, most: number, actual: number): Finding => ({
    check,
    expected: `at most ${most} with max_fuel ${maxFuel}`,
    actual: `${actual}`,
    signature: "too much",
    clause: "slice-bounds-a-poll",
  });
  // One call may have been paid for in the poll before, and one may cost more than the slice.
  const mostCalls = Math.floor(maxFuel / HOST_CALL_FUEL) + 2;
  const made = madeBy(prepared, slice.calls).filter(({ method }) => ONCE_A_CALL.includes(method)).length;
  if (made > mostCalls) yield overrun("host calls in one poll", mostCalls, made);
  // The first fuel that an execution reports may hold what linking cost.
  if (!before || consumed(before, "Fuel") === 0n) return;
  const burned = Number(consumed(after, "Fuel") - consumed(before, "Fuel"));
  if (burned > maxFuel + SLICE_SLACK && !slice.hasLargeCharges) yield overrun("fuel in one poll", maxFuel, burned);
  const fallen = CUMULATIVE.find((resource) => consumed(after, resource) < consumed(before, resource));
  if (!fallen) return;
  yield {
    check: `usage of ${fallen} from poll to poll`,
    expected: `at least ${consumed(before, fallen)}`,
    actual: `${consumed(after, fallen)}`,
    signature: "it fell",
    clause: "slices-refill-nothing",
  };
}
