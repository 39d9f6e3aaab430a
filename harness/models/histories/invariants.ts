/** What holds of each run on every engine, whatever came before it. */
import type { Usage } from "../../../adapter/budget.ts";
import type { Resource } from "../../../adapter/names.ts";
import { eventsIn } from "../../../fakes/audit.ts";
import { fromHex } from "../../../fakes/bytes.ts";
import type { Call } from "../../../fakes/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import type { Finding } from "../../case.ts";
import type { Session } from "../../drivers/embedding/session.ts";
import { isEffect, isLinking } from "../../rows/calls.ts";
import { CUMULATIVE, consumed, rangeFindings } from "../../rows/ledger.ts";
import { type Ending, matchesOutcome, showOutcome } from "../../rows/outcomes.ts";
import { needsAudit } from "../audit/checker/delivery.ts";
import { streamFindings } from "../audit/checker/index.ts";
import type { Stream } from "../audit/checker/stream.ts";
import { mayCall, ownerOf, RIGHTS, stampsIn } from "./authority.ts";
import type { Prediction } from "./predict.ts";
import type { Run } from "./run.ts";

/** Whether equal strings share a body is left to the engine. */
const REPEATABLE = CUMULATIVE.filter((resource) => !resource.startsWith("String"));

/** The clause that each invariant stands for. */
export const INVARIANTS = {
  behaviour: "history-leaves-only-committed-state",
  authority: "authority-is-the-current-requests",
  secrecy: "history-leaks-no-data",
  charges: "history-changes-no-charge",
  audit: "history-spoils-no-audit-stream",
};

function printedBy({ calls }: Run): string {
  return calls.map((call) => (call.method === "stdout.write" ? fromHex(call.params.bytes).toString() : "")).join("");
}

function isAllowed(call: Call, { set, engine }: Run): boolean {
  const [owner, what = ""] = call.params.target.split(/[.#]/);
  if (call.method === "function.call") return owner === engine && mayCall(set, engine, what);
  if (owner !== ownerOf(set)) return false;
  const operations = RIGHTS[set].mounts?.[what];
  if (call.method === "dir.list") return operations?.includes("List") ?? false;
  const writes = call.method === "dir.openFile" && call.params.request.kind !== "ReadExisting";
  return !writes || (operations?.includes("Write") ?? false);
}

export function* authorityFindings(run: Run): Iterable<Finding> {
  for (const call of run.calls.filter(isEffect)) {
    const shown = (): string => `${showRequest(call)} on ${call.params.target}`;
    const id = "context" in call.params ? call.params.context?.executionId : undefined;
    if (!isAllowed(call, run)) {
      yield { check: "authority", expected: `only what the set ${run.set} allows`, actual: shown() };
    } else if (id && id !== run.id && !isLinking(call)) {
      yield { check: "call context", expected: `execution ${run.id}`, actual: `${id} in ${shown()}` };
    }
  }
}

/** Stale data of its own set is no leak, and is left to `behaviourFindings`. */
export function* secrecyFindings(run: Run, predictions: Prediction[]): Iterable<Finding> {
  const events = eventsIn(run.calls, run.id).filter(({ event }) => event.name !== "BudgetCharged");
  const outputs = { stdout: printedBy(run), "the outcome": run.text, "the audit stream": JSON.stringify(events) };
  for (const [where, text] of Object.entries(outputs)) {
    const leaked = stampsIn(text).find(
      (found) => !found.startsWith(`${ownerOf(run.set)}.`) && !predictions.some(({ known }) => known.includes(found)),
    );
    const expected = "only what this request gave it, or its context has committed";
    if (leaked) yield { check: "leak", expected, actual: `${leaked} in ${where}` };
  }
}

/** One builtin may make several calls, and need not look for a stop between them. */
function builtinOf(method: Call["method"]): string | undefined {
  if (/^(dir|file)\./.test(method)) return "file";
  return /^(resolver|source)\./.test(method) ? "import" : method.startsWith("stdout.") ? "print" : undefined;
}

function* callsAfterStop({ calls, stoppedAt, stoppedIn }: Run, trace: Call[]): Iterable<Finding> {
  if (stoppedAt === undefined) return;
  const later = trace.slice(stoppedAt).filter((call) => needsAudit(call) && calls.includes(call));
  // SD 3.7 has no check between the audit start and the callback, so a call that the sink was taking may still begin.
  const inHand = stoppedIn === "audit.submit" ? later.shift()?.method : stoppedIn;
  const unfinished = inHand && builtinOf(inHand);
  const late = later.find((call) => !(unfinished && builtinOf(call.method) === unfinished));
  if (late) yield { check: "after the stop", expected: "no further effect", actual: showRequest(late) };
}

/** A run that was stopped does the beginning of what it would have done. */
export function* behaviourFindings(run: Run, predicted: Prediction, trace: Call[]): Iterable<Finding> {
  const ending = run.ending as Ending;
  const stopped = run.stops.has(ending.kind) && (ending.kind !== "BudgetExceeded" || `${ending.code}` in run.limits);
  const own = run.mustNotCommit && run.committed ? [] : predicted.outcomes;
  if (!stopped && !own.some((outcome) => matchesOutcome(ending, outcome))) {
    const expected = [...own.map(showOutcome), ...run.stops].join(" or ");
    yield { check: "outcome", expected, actual: showOutcome(ending) };
  }
  const printed = printedBy(run);
  // A stop may come between the pieces of one print.
  const wholeLines = stopped ? printed.slice(0, printed.lastIndexOf("\n") + 1) : printed;
  const sides = {
    // The kind of a file denial is left open where there is no filesystem at all.
    stdout: [predicted.stdout, wholeLines.replaceAll(" sandbox\n", " capability\n")],
    "adapters asked": [predicted.asked.join(", "), run.asked.join(", ")],
  } as const;
  for (const [check, [expected, actual]] of Object.entries(sides)) {
    if (stopped ? expected.startsWith(actual) : expected === actual) continue;
    yield { check: `${check}`, expected: JSON.stringify(expected), actual: JSON.stringify(actual) };
  }
  yield* callsAfterStop(run, trace);
}

export function* chargeFindings(run: Run, { leastCharges }: Prediction): Iterable<Finding> {
  const { usage, ending, trouble } = run;
  if (!usage || !ending) return;
  if (trouble?.kind === "limit" && CUMULATIVE.includes(trouble.resource)) {
    const { resource, amount } = trouble;
    yield* rangeFindings(`usage of ${resource} against its limit`, consumed(usage, resource), { most: amount });
  }
  for (const [resource, held] of Object.entries(usage.reserved)) {
    yield* rangeFindings(`usage of ${resource} still reserved`, held, 0);
  }
  if (run.stops.has(ending.kind)) return;
  for (const [resource, least] of Object.entries(leastCharges)) {
    yield* rangeFindings(`usage of ${resource}`, consumed(usage, resource as Resource), { least });
  }
}

/** `untouched`: nothing was ever committed in the context, so it holds no more than a new one. */
export function* freshFindings(usage: Usage, fresh: Usage, untouched: boolean): Iterable<Finding> {
  for (const resource of REPEATABLE) {
    const check = `usage of ${resource} against the same run on new objects`;
    yield* rangeFindings(check, consumed(usage, resource), `${consumed(fresh, resource)}`);
  }
  const heap = { least: fresh.liveHeapBytes, most: untouched ? fresh.liveHeapBytes : undefined };
  yield* rangeFindings("live heap against the same run on new objects", usage.liveHeapBytes, heap);
}

export function auditFindings(run: Run, { host, backend, embedding }: Session): Finding[] {
  const own = new Set(run.calls);
  // An engine may deliver one execution's events while it is polled for another.
  const calls = host.trace.slice(run.firstCall).filter((call) => call.method === "audit.submit" || own.has(call));
  return streamFindings({
    calls,
    events: eventsIn(calls, run.id),
    lateAcks: new Map(),
    outcome: run.ending?.kind as Stream["outcome"],
    usage: run.usage,
    cutShort: false,
    backend,
    limits: run.limits,
    languageRevision: embedding.description.languageRevision,
    sourceHash: run.sourceHash,
    graphHash: run.link.graphHash,
  });
}
