/** A sink that keeps one execution waiting from a given event on, and serves every other at once. */
import type { AuditEvent } from "../../../adapter/audit.ts";
import type { HostFailure, HostParams } from "../../../adapter/host.ts";
import { ok } from "../../../fakes/host.ts";
import type { Session } from "../../drivers/embedding/session.ts";
import type { Audited } from "./audited.ts";

export class HeldSink {
  readonly #session: Session;
  readonly #audited: Audited;
  readonly #waiting: { ticket: string; throughSequence: number }[] = [];
  #released = false;

  constructor(session: Session, audited: Audited, from: AuditEvent["name"]) {
    this.#session = session;
    this.#audited = audited;
    session.host.add("audit", { "audit.submit": (params) => this.#submit(params, from) });
  }

  get holding(): boolean {
    return this.#waiting.length > 0;
  }

  /** Answers each waiting batch, by default with its acknowledgement, and holds no more. */
  async release(failure?: HostFailure): Promise<void> {
    const { executionId } = this.#audited.prepared.request;
    this.#released = true;
    for (const { ticket, throughSequence } of this.#waiting.splice(0)) {
      if (!failure) this.#audited.acknowledged(ticket);
      await this.#session.step("completeTicket", { ticket, result: failure ?? ok({ executionId, throughSequence }) });
      await this.#session.step("wakeTicket", { ticket });
    }
  }

  #submit(params: HostParams<"audit.submit">, from: AuditEvent["name"]) {
    const own = params.events.filter(({ executionId }) => executionId === this.#audited.prepared.request.executionId);
    const last = own.at(-1);
    const isDue = this.holding || own.some(({ event }) => event.name === from);
    if (!last || !isDue || this.#released) return this.#session.sink["audit.submit"](params);
    const ticket = `batch#${this.#session.host.trace.length}`;
    this.#waiting.push({ ticket, throughSequence: last.sequence });
    return { status: "pending", ticket } as const;
  }
}
