/** A stop that arrives part of the way through one host call, after the adapter has used its context already. */
import type { HostMethod } from "../../adapter/host.ts";
import type { Order } from "../../adapter/orders.ts";
import { LINK_METHODS } from "../catalog/host.ts";
import { reserve } from "../catalog/limits.ts";
import { HOST_CALLS } from "../catalog/operations.ts";
import { CHECK, CONTROLLED, during, PANIC_TEXT } from "../catalog/stops.ts";
import type { Cell } from "../cells.ts";
import { playTrial } from "../drivers/embedding/play.ts";
import { internalFailure } from "./outcomes.ts";
import { product } from "./product.ts";
import type { OutcomePattern, Trial } from "./schema.ts";

type Reaching = [method: HostMethod, run: Omit<Trial, "expect">];

/** One run for each host method. */
const RUNNING: Reaching[] = [
  ...new Map(
    HOST_CALLS.map(({ method, operation: { call, grant, register } }) => [method, { script: call, grant, register }]),
  ),
];
const LINKING = LINK_METHODS.map(
  (method): Reaching => [method, { script: 'import "m"', grant: { modules: { m: "1" } } }],
);

const RESERVE = reserve({ InputBytes: "1" }, "refund");

/** A host function's context need not reserve, and a link need have no such account. */
function usesOf(method: HostMethod): Order[] {
  return method === "function.call" || LINK_METHODS.includes(method) ? [CHECK] : [CHECK, RESERVE];
}

/** An answer that was right before the stop must not be given again after it. */
export function askedAgain(stop: Order, outcome: OutcomePattern): Cell[] {
  return [...RUNNING, ...LINKING].flatMap(([method, run]) =>
    product({ first: usesOf(method), times: [1, 4], last: usesOf(method) }).map(({ first, times, last }): Cell => {
      const earlier = Array<Order>(times).fill(first);
      return [
        `${method}: ${times} × ${first.order}, the stop, ${last.order}`,
        async (session) => {
          await playTrial(session, {
            ...CONTROLLED,
            ...run,
            ...during(method, ...earlier, stop, last),
            expect: { outcome },
          });
          const told = session.host.calls("order.report").map(({ params }) => params.stop?.kind ?? "ok");
          session.equal("what the call's context answered", told, [...earlier.map(() => "ok"), outcome.kind]);
        },
      ];
    }),
  );
}

/** Nothing ranks a panic against a stop, so either may be reported. The context is poisoned all the same. */
export function thenPanics(stop: Order, outcome: OutcomePattern): Cell[] {
  return RUNNING.map(([method, run]) => [
    `${method}: ${outcome.kind}, then a panic`,
    async (session) => {
      const panicking = during(method, stop, { order: "panic", message: PANIC_TEXT });
      const expect = { outcome: [internalFailure, outcome], hidden: [PANIC_TEXT] };
      await playTrial(session, { ...CONTROLLED, ...run, ...panicking, expect });
      session.expect(await session.run({ script: "1" }), { outcome: { kind: "Refused", code: "ContextPoisoned" } });
    },
  ]);
}
