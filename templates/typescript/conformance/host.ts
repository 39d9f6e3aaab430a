// What every proxy does: call the kit's fake, then carry out the orders in its reply.
import type { Host, HostMethod, HostParams, HostReply, HostValue, Order, OrderReport } from "capconf";

/** The orders that `callHost` carries out by itself, since they need no engine. */
export const ORDERS = ["panic", "abort", "block", "setProcessEnv"];

/** Carries out an order on your engine. Those that have an outcome return it. */
export type Obey = (order: Order) => OrderReport | undefined;

const originalEnv = new Map<string, string | null>();

export function setProcessEnv(key: string, value: string | null): void {
  if (!originalEnv.has(key)) originalEnv.set(key, process.env[key] ?? null);
  if (value === null) delete process.env[key];
  else process.env[key] = value;
}

export function restoreProcessEnv(): void {
  for (const [key, value] of originalEnv) setProcessEnv(key, value);
  originalEnv.clear();
}

function carryOut(order: Order, obey: Obey | undefined): OrderReport | undefined {
  if (order.order === "panic") throw new Error(order.message);
  if (order.order === "abort") process.abort();
  else if (order.order === "block") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  else if (order.order === "setProcessEnv") setProcessEnv(order.key, order.value);
  else return obey?.(order);
}

/** For example, a Clock's `now` is `callHost(host, "clock.now", { target: grant.fake })`. */
export function callHost<M extends HostMethod>(
  host: Host,
  method: M,
  params: HostParams<M>,
  obey?: Obey,
): HostReply<HostValue<M>> {
  const reply = host.call(method, params);
  for (const order of reply.orders ?? []) {
    const report = carryOut(order, obey);
    if (report) host.call("order.report", { target: (params as { target: string }).target, ...report });
    if (report?.stop) return { status: "control", stop: report.stop };
  }
  return reply;
}
