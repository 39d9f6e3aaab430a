/** What must hold of every audit stream, however the engine batches it and whatever it calls things. */
import type { Finding } from "../../../case.ts";
import { heapAtYields, pauses, peaks, pollIndices, totals, yields } from "./accounts.ts";
import { effects, results } from "./delivery.ts";
import { envelopes, names, sequence, started, terminal, verdict } from "./frame.ts";
import { callOutcomes, fields, ids, triples } from "./host-calls.ts";
import { findingOf, type Rule, type Stream } from "./stream.ts";

const RULES: Record<string, [rule: Rule, clause: string]> = {
  "event names": [names, "audit-has-eight-events"],
  sequence: [sequence, "audit-sequence-is-unbroken"],
  envelope: [envelopes, "audit-envelope"],
  "first event": [started, "audit-begins-with-started"],
  "last event": [terminal, "audit-ends-with-terminal"],
  "fields of Terminal": [verdict, "audit-terminal-tells-the-outcome"],
  "events of a host call": [triples, "audit-call-has-three-events"],
  "IDs of host calls": [ids, "audit-call-ids"],
  "outcome of a host call": [callOutcomes, "audit-failure-closes-the-call"],
  "acknowledgement before effect": [effects, "audit-allow-precedes-effect"],
  "acknowledgement before result": [results, "audit-finish-precedes-result"],
  totals: [totals, "audit-charges-add-up"],
  "peak of the heap": [peaks, "audit-charges-add-up"],
  "yield and resume": [pauses, "audit-records-yields"],
  "heap at a yield": [heapAtYields, "audit-records-yields"],
  "poll index": [pollIndices, "audit-records-yields"],
  "yields against polls": [yields, "audit-records-yields"],
  "redacted fields": [fields, "audit-omits-bodies"],
};

/** The first breach of each rule. */
export function streamFindings(stream: Stream): Finding[] {
  return Object.entries(RULES).flatMap(([name, [rule, clause]]) => {
    const [first] = rule(stream);
    return first ? [{ ...findingOf(`audit: ${name}`, first), clause }] : [];
  });
}
