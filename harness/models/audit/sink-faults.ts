/** A sink that fails or acknowledges wrongly, at each place in a script's stream. */

import type { SinkFaultKind } from "../../../fakes/audit.ts";
import type { Call } from "../../../fakes/host.ts";
import type { Play } from "../../drivers/embedding/play.ts";
import { Audited, type Subject } from "./audited.ts";
import { type Stream, showEvent } from "./checker/stream.ts";
import { batchHeads, expectFailedClosed, expectHeldUp, failsAt, type Sweep } from "./sweep.ts";

function misbehaving(kind: SinkFaultKind, sequence: number, sound: Stream, subject: Subject): Play {
  return async (session) => {
    const audited = await Audited.build(session, subject);
    audited.breakSink(kind, sequence);
    const seen = await audited.finish();
    const holdsIt = (call: Call): boolean =>
      call.method === "audit.submit" && call.params.events.some((event) => event.sequence >= sequence);
    // Acknowledging only the start of a batch is an error to one engine; another sends the rest again.
    if (kind === "acks-too-few" && seen.ending.kind === sound.outcome) {
      const resent = session.host.trace.filter(holdsIt).length > 1;
      session.check("audit: an event that was not acknowledged", resent, "sent again, or AuditFailure", "forgotten");
      return audited.check();
    }
    failsAt(audited, sound, sequence);
    expectHeldUp(session, sound, sequence, Number(seen.usage?.committed.Fuel ?? 0));
    return expectFailedClosed(session, audited, seen, session.host.trace.findIndex(holdsIt));
  };
}

export function atEachEvent(kind: SinkFaultKind): Sweep["trials"] {
  return (sound, subject) => {
    const singly = sound.events.slice(1).filter(({ event }) => event.name !== "BudgetCharged");
    return (kind === "acks-too-few" ? singly : batchHeads(sound).map(([, head]) => head)).map((at) => [
      `${kind}, at the batch that holds event ${showEvent(at)}`,
      misbehaving(kind, at.sequence, sound, subject),
    ]);
  };
}
