/** Carries a trait call to the kit's fake, and its reply back: orders first, then the value, failure or ticket. */
import { threadId } from "node:worker_threads";
import type { Host, HostMethod, HostParams, HostResult, HostValue, Order, OrderReport } from "../../adapter/index.ts";
import { AdapterError, type CapabilityCallContext, type HostCallContext, Ticket } from "../engine.ts";
import { parseAmounts, parseFailure, plain, showId } from "./convert.ts";
import type { Objects } from "./objects.ts";
import { cancelFromThread } from "./threads.ts";

/** Takes an order that is also a step, and gives the step's result. */
export type StepOrders = (order: Extract<Order, { order: StepOrderName }>) => Partial<OrderReport> | undefined;
type StepOrderName = "cancel" | "setClock" | "setProcessEnv" | "changeBuilder" | "reenter";
type ContextOrder = Extract<Order, { order: "checkControl" | "chargeExternal" | "reserve" }>;

export const ORDERS: Order["order"][] = [
  "panic",
  "abort",
  "block",
  "cancel",
  "setClock",
  "setProcessEnv",
  "changeBuilder",
  "checkControl",
  "chargeExternal",
  "reserve",
  "reenter",
  "checkThread",
  "cancelFromThread",
];

function useContext(order: ContextOrder, context: CapabilityCallContext): void {
  if (order.order === "checkControl") context.checkControl();
  else if (order.order === "chargeExternal") (context as HostCallContext).chargeExternal(BigInt(order.units));
  else {
    const reservation = context.reserve(parseAmounts(order.amounts));
    if (order.settle === "commit") reservation.commit(order.used && parseAmounts(order.used));
    if (order.settle === "refund") reservation.refund();
  }
}

export class Bridge {
  readonly objects: Objects;
  readonly #host: Host;
  readonly #takeStep: StepOrders;
  /** The thread that takes the steps. */
  readonly #caller = threadId;

  constructor(host: Host, objects: Objects, takeStep: StepOrders) {
    this.#host = host;
    this.objects = objects;
    this.#takeStep = takeStep;
  }

  /** An audit sink has no `context`. */
  call<M extends HostMethod, T>(
    method: M,
    params: HostParams<M>,
    context: CapabilityCallContext | undefined,
    parse: (value: HostValue<M>) => T,
  ): T | Ticket<T> {
    const shown = context && {
      executionId: showId(context.executionId),
      deadline: String(context.deadline),
      cancelled: context.cancellation.cancelled,
    };
    const reply = this.#host.call(method, shown ? { ...params, context: shown } : params);
    for (const order of reply.orders ?? []) this.#obey(order, (params as { target: string }).target, context);
    if (reply.status === "ok") return parse(reply.value);
    if (reply.status === "pending") return this.#ticket(reply.ticket, parse);
    throw parseFailure(reply);
  }

  #ticket<V, T>(name: string, parse: (value: V) => T): Ticket<T> {
    const ticket = new Ticket<T>(() => this.#host.call("ticket.cancel", { target: name }));
    const complete = (result: HostResult<unknown>): void =>
      ticket.complete(
        result.status === "ok"
          ? { ok: true, value: parse(result.value as V) }
          : { ok: false, error: parseFailure(result) },
      );
    this.objects.tickets.set(name, { ticket, complete });
    return ticket;
  }

  #obey(order: Order, target: string, context: CapabilityCallContext | undefined): void {
    switch (order.order) {
      case "panic":
        throw new Error(order.message);
      case "abort":
        process.abort();
        return;
      case "block":
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
        return;
      case "checkThread":
        this.#host.call("order.report", { target, order: order.order, sameThread: threadId === this.#caller });
        return;
      case "cancelFromThread":
        cancelFromThread(this.objects.tokens.need(order.token), order.afterMs);
        return;
      case "checkControl":
      case "chargeExternal":
      case "reserve":
        if (context) this.#obeyWithContext(order, target, context);
        return;
      default: {
        const report = this.#takeStep(order);
        if (order.order === "reenter") this.#host.call("order.report", { target, ...report, order: order.order });
      }
    }
  }

  #obeyWithContext(order: ContextOrder, target: string, context: CapabilityCallContext): void {
    try {
      useContext(order, context);
    } catch (error) {
      if (error instanceof AdapterError && error.failure.kind === "Control") {
        this.#host.call("order.report", { target, order: order.order, stop: plain(error.failure.stop) });
      }
      throw error;
    }
    this.#host.call("order.report", { target, order: order.order });
  }
}
