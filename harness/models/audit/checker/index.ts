/** What must hold of every audit stream, however the engine batches it and whatever it calls things. */
import type { Finding } from "../../../case.ts";
import { pauses, totals, yields } from "./accounts.ts";
import { effects, results } from "./delivery.ts";
import { envelopes, names, sequence, started, terminal, verdict } from "./frame.ts";
import { callOutcomes, fields, ids, triples } from "./host-calls.ts";
import { findingOf, type Rule, type Stream } from "./stream.ts";

const RULES: Record<string, Rule> = {
  "event names": names,
  sequence,
  envelope: envelopes,
  "first event": started,
  "last event": terminal,
  "fields of Terminal": verdict,
  "events of a host call": triples,
  "IDs of host calls": ids,
  "outcome of a host call": callOutcomes,
  "acknowledgement before effect": effects,
  "acknowledgement before result": results,
  totals,
  "yield and resume": pauses,
  "yields against polls": yields,
  "redacted fields": fields,
};

/** The first breach of each rule. */
export function streamFindings(stream: Stream): Finding[] {
  return Object.entries(RULES).flatMap(([name, rule]) => {
    const [first] = rule(stream);
    return first ? [findingOf(`audit: ${name}`, first)] : [];
  });
}
