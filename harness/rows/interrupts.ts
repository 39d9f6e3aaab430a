/** What cancellation and the deadline have in common: either can arrive during any call to the host. */

import type { HostMethod } from "../../adapter/host.ts";
import type { Order } from "../../adapter/orders.ts";
import { LINK_METHODS } from "../catalog/host.ts";
import { HOST_CALLS } from "../catalog/operations.ts";
import { CHECK, CONTROLLED, during } from "../catalog/stops.ts";
import { everyCellOnce } from "../cells.ts";
import { playTrial } from "../drivers/embedding/play.ts";
import type { Entry, Scenario } from "./cases.ts";
import type { Trial } from "./index.ts";
import type { OutcomePattern, Row } from "./schema.ts";
import { attempt, lines } from "./script.ts";
import { askedAgain, thenPanics } from "./within-a-call.ts";

export interface Interrupt {
  name: string;
  order: Order;
  outcome: OutcomePattern;
  clauses: { run: string; adapter: string; link: string };
}

export function interrupted({ name, order, outcome, clauses }: Interrupt): Entry[] {
  /** The stop arrives during a call, and in the second row the adapter asks about it. */
  const arriving = (
    label: string,
    clause: string,
    method: HostMethod,
    never: string[],
    run: Omit<Trial, "expect">,
  ): Row[] => [
    { name: `${name}-during/${label}`, clause, ...run, ...during(method, order), expect: { outcome, never } },
    {
      name: `${name}-seen-by/${label}`,
      clause: clauses.adapter,
      ...run,
      ...during(method, order, CHECK),
      expect: { outcome, never: [...never, "order.report checkControl ok"] },
    },
  ];
  const running = HOST_CALLS.flatMap(({ name: call, operation, method }) =>
    arriving(call, clauses.run, method, ["function.call after"], {
      ...CONTROLLED,
      register: [...(operation.register ?? []), { name: "after" }],
      script: lines(attempt(operation.call, "after()"), "after()"),
      grant: { ...operation.grant, functions: [...(operation.grant.functions ?? []), "after"] },
    }),
  );
  const linking = LINK_METHODS.flatMap((method) =>
    arriving(method, clauses.link, method, ["stdout.write", "source.readChunk second"], {
      ...CONTROLLED,
      script: lines("print(1)", 'import "first"', 'import "second"'),
      grant: { stdout: true, modules: { first: "1", second: "2" } },
    }),
  );
  const argument: Row = {
    name: `${name}-while-evaluating-arguments`,
    clause: clauses.run,
    ...CONTROLLED,
    register: [{ name: "trip" }],
    script: "print(trip())",
    grant: { stdout: true, functions: ["trip"] },
    ...during("function.call", order),
    expect: { outcome, calls: ["function.call"] },
  };
  // An engine that unwinds through the adapter ends in the same outcome, but gives it no chance to clean up.
  const returned: Scenario = {
    name: `${name}-is-returned-to-the-adapter`,
    clause: clauses.adapter,
    async play(session) {
      const trial = { ...CONTROLLED, script: "print(1)", grant: { stdout: true }, expect: { outcome } };
      await playTrial(session, { ...trial, ...during("stdout.write", order, CHECK) });
      const told = session.host.calls("order.report").map(({ params }) => params.stop?.kind);
      session.equal("what check_control returned", told, [outcome.kind]);
    },
  };
  const midCall = [
    everyCellOnce({ name: `${name}-between-two-checks`, clause: clauses.adapter }, () => askedAgain(order, outcome)),
    everyCellOnce({ name: `${name}-and-then-a-panic`, clause: ["panic-poisons-its-context", clauses.run] }, () =>
      thenPanics(order, outcome),
    ),
  ];
  return [...running, ...linking, argument, returned, ...midCall];
}
