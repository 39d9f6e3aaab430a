/**
 * Compares host calls with a row's `calls`, allowing whatever the specification leaves to the engine:
 * - a pattern gives the first words of a trace line, so `dir.rename @a/x @a/y` leaves `replace` open;
 * - writes in a row count as one, and printing is left to `stdout` unless `calls` names `stdout.write`;
 * - flushes, chunk reads and metadata look-ups are free beside a listed call that they could serve.
 * With none of those listed, any of them is a finding: `calls: []` means that nothing was called.
 */
import type { HostMethod } from "../../adapter/host.ts";
import type { Call } from "../../fakes/host.ts";
import { showRequest } from "../../fakes/trace.ts";

/** For each incidental call, the start of the listed calls that excuse it. */
const INCIDENTAL: Partial<Record<HostMethod, string>> = {
  "stdout.flush": "stdout.write",
  "source.readChunk": "resolver.resolve",
  "file.metadata": "dir.openFile",
  "file.readToEnd": "dir.openFile",
  "file.write": "dir.openFile",
  "dir.metadata": "dir.",
};

const BOOKKEEPING = new Set<HostMethod>(["audit.submit", "waker.wake", "ticket.cancel", "order.report"]);

/** Whether a call is one that the script or its link caused, as against audit and the proxy's own reports. */
export function isEffect(call: Call): boolean {
  return !BOOKKEEPING.has(call.method);
}

export function isLinking({ method }: Call): boolean {
  return method === "resolver.resolve" || method === "source.readChunk";
}

export function matchesCall(line: string, pattern: string): boolean {
  return line === pattern || line.startsWith(`${pattern} `);
}

/** The lines of the calls that `patterns` must account for. */
export function significantCalls(calls: Call[], patterns: string[], printingJudged: boolean): string[] {
  const lists = (start: string): boolean => patterns.some((pattern) => pattern.startsWith(start));
  const isFree = (method: HostMethod): boolean => {
    if (lists(method)) return false;
    const servant = INCIDENTAL[method];
    return (printingJudged && method.startsWith("stdout.")) || (servant !== undefined && lists(servant));
  };
  const kept = calls.filter((call) => isEffect(call) && !isFree(call.method));
  return kept
    .filter(({ method }, index) => !(method.endsWith(".write") && kept[index - 1]?.method === method))
    .map(showRequest);
}
