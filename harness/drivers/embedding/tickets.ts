/** Makes cooperative fakes answer `pending`, and settles their tickets when the case says so. */

import type { HostMethod, HostResult } from "../../../adapter/host.ts";
import type { Call } from "../../../fakes/host.ts";
import type { Session } from "./session.ts";

export interface Ticket {
  name: string;
  /** Where the call that pended stands in the host's trace. */
  index: number;
  completed: boolean;
}

/** The fakes must be registered as cooperative, or be the audit sink. Takes over the host's `beforeCall`. */
export class Tickets {
  readonly issued: Ticket[] = [];
  readonly #session: Session;

  /** `pends` is asked before each host call. */
  constructor(session: Session, pends: (method: HostMethod) => boolean) {
    this.#session = session;
    session.host.beforeCall = (method, index) => {
      if (!pends(method)) return;
      const name = `ticket#${this.issued.length + 1}`;
      this.issued.push({ name, index, completed: false });
      session.host.inject({ method, nth: 1, reply: { status: "pending", ticket: name } });
    };
  }

  /** Those without a result, oldest first. */
  get open(): Ticket[] {
    return this.issued.filter(({ completed }) => !completed);
  }

  /** Whether the engine has asked the adapter to give up this call. */
  wasCancelled({ name }: Ticket): boolean {
    return this.#session.host.calls("ticket.cancel").some(({ params }) => params.target === name);
  }

  /** Stores a result without waking. By default the fake now does what it was asked, and that is the result. */
  async complete(ticket: Ticket, result: HostResult<unknown> = this.#perform(ticket)): Promise<void> {
    ticket.completed = true;
    await this.#session.step("completeTicket", { ticket: ticket.name, result });
  }

  async wake({ name }: Ticket): Promise<void> {
    await this.#session.step("wakeTicket", { ticket: name });
  }

  /** Completes and wakes each open ticket. */
  async settle(): Promise<void> {
    for (const ticket of this.open) {
      await this.complete(ticket);
      await this.wake(ticket);
    }
  }

  #perform({ index }: Ticket): HostResult<unknown> {
    const { host } = this.#session;
    const { method, params } = host.trace[index] as Call;
    return host.answer(method, params.target, params) as HostResult<unknown>;
  }
}
