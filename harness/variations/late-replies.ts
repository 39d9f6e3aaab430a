/** Lets the fakes answer as ever, and hands each answer to the engine later, through a ticket. */
import type { HostMethod, HostReply, HostResult } from "../../adapter/host.ts";
import type { Session } from "../drivers/embedding/session.ts";

/** An open file or source is no adapter that a host registers, and a flush need have no cooperative form. */
export function mayPend(method: HostMethod): boolean {
  return /^(clock\.|stdin\.|stdout\.write|dir\.|resolver\.|function\.)/.test(method);
}

export class LateReplies {
  readonly #session: Session;
  readonly #waiting: { ticket: string; result: HostResult<unknown> }[] = [];

  /** Takes over the session's `relay`. */
  constructor(session: Session, pends: (method: HostMethod) => boolean) {
    this.#session = session;
    session.relay = <T>(method: HostMethod, reply: HostReply<T>): HostReply<T> => {
      // After any other order the proxy may return a stop, and never make the ticket.
      const returns = reply.orders?.every(({ order }) => order === "cancel" || order === "setClock") ?? true;
      if (!pends(method) || !returns || reply.status === "pending") return reply;
      const { orders, ...result } = reply;
      const ticket = `late#${session.observations.length}-${session.host.trace.length}`;
      this.#waiting.push({ ticket, result });
      return { status: "pending", ticket, ...(orders && { orders }) };
    };
  }

  async settle(): Promise<void> {
    for (const { ticket, result } of this.#waiting.splice(0)) {
      await this.#session.step("completeTicket", { ticket, result });
      await this.#session.step("wakeTicket", { ticket });
    }
  }
}
