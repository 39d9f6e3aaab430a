/** Routes an engine's host calls to fakes, records them in one ordered trace, and injects faults. */
import type { Handle } from "../adapter/data.ts";
import type { Host, HostFailure, HostMethod, HostParams, HostReply, HostValue } from "../adapter/host.ts";
import type { Order } from "../adapter/orders.ts";

/** An object behind a handle. It gets the host so that it can add more: an open file, a module's source. */
export type Fake = {
  [M in HostMethod]?: (params: HostParams<M>, host: FakeHost) => HostReply<HostValue<M>>;
};

export type Call<Method extends HostMethod = HostMethod> = {
  [M in Method]: { method: M; params: HostParams<M>; reply: HostReply<HostValue<M>> };
}[Method];

/** A change to the replies of one host method. Plain data, so that a table row can hold it. */
export interface Injection {
  method: HostMethod;
  /** Only calls on this fake. */
  target?: Handle;
  /** Only the nth matching call, counting from 1. Default: each. */
  nth?: number;
  /** Answer this; the fake is not called and has no effect. */
  reply?: HostFailure | { status: "ok"; value: unknown } | { status: "pending"; ticket: Handle };
  orders?: Order[];
}

/** An engine that calls without end must not use up the kit's memory. */
export const MAX_CALLS = 200_000;

const NOTIFICATIONS = new Set<HostMethod>(["waker.wake", "ticket.cancel", "order.report"]);

export function ok<T>(value: T): { status: "ok"; value: T } {
  return { status: "ok", value };
}

export function hostError(code: string, safeMessage = "the fake host failed"): HostFailure {
  return { status: "hostError", error: { code, safeMessage, retryable: false } };
}

/** A failure whose every field invites another try. */
export const PASSING_FAILURE: HostFailure = {
  status: "hostError",
  error: { code: "timeout", safeMessage: "try again", retryable: true },
};

export class FakeHost implements Host {
  readonly trace: Call[] = [];
  /** Runs before each call is answered, with the number of calls so far: the place to change the world under it. */
  beforeCall: ((method: HostMethod, index: number) => void) | undefined;
  readonly #fakes = new Map<Handle, Fake[]>();
  #injections: { injection: Injection; seen: number }[] = [];
  #handles = 0;

  /** Adds a fake under `name`, where it hides any earlier one of its sort. A mount may share a name with a clock. */
  add<F extends Fake>(name: Handle, fake: F): F {
    this.#fakes.set(name, [fake, ...(this.#fakes.get(name) ?? [])]);
    return fake;
  }

  /** Adds a fake under a new name that starts with `prefix`. */
  open(prefix: string, fake: Fake): Handle {
    const name = `${prefix}#${++this.#handles}`;
    this.add(name, fake);
    return name;
  }

  get(name: Handle, method: HostMethod): Fake | undefined {
    return this.#fakes.get(name)?.find((fake) => method in fake);
  }

  inject(...injections: Injection[]): void {
    for (const injection of injections) this.#injections.push({ injection, seen: 0 });
  }

  clearInjections(): void {
    this.#injections = [];
  }

  calls<M extends HostMethod>(method: M): Call<M>[] {
    return this.trace.filter((call) => call.method === method) as unknown as Call<M>[];
  }

  call<M extends HostMethod>(method: M, params: HostParams<M>): HostReply<HostValue<M>> {
    if (this.trace.length >= MAX_CALLS) throw new Error(`the engine made more than ${MAX_CALLS} host calls`);
    this.beforeCall?.(method, this.trace.length);
    const { target } = params as { target: Handle };
    const due = this.#due(method, target);
    const injected = due.find((injection) => injection.reply)?.reply as HostReply<HostValue<M>> | undefined;
    let reply = injected ?? this.answer(method, target, params);
    const orders = due.flatMap((injection) => injection.orders ?? []);
    if (orders.length > 0) reply = { ...reply, orders: [...orders, ...(reply.orders ?? [])] };
    this.trace.push({ method, params, reply } as Call);
    return reply;
  }

  #due(method: HostMethod, target: Handle): Injection[] {
    const due: Injection[] = [];
    for (const entry of this.#injections) {
      const { injection } = entry;
      if (injection.method !== method || (injection.target ?? target) !== target) continue;
      entry.seen += 1;
      if ((injection.nth ?? entry.seen) === entry.seen) due.push(injection);
    }
    return due;
  }

  /** What the fake itself says, with no injection and no record: also the late result of a call that pended. */
  answer<M extends HostMethod>(method: M, target: Handle, params: HostParams<M>): HostReply<HostValue<M>> {
    if (NOTIFICATIONS.has(method)) return ok({} as HostValue<M>);
    const fake = this.get(target, method);
    const answer = fake?.[method];
    if (!answer) throw new Error(`${JSON.stringify(target)} names no fake that has \`${method}\``);
    return answer.call(fake, params, this);
  }
}
