/** What cancellation and the deadline have in common: either can arrive during any call to the host. */
import type { Order } from "../../adapter/orders.ts";
import { HOST_CALLS } from "../catalog/operations.ts";
import { CHECK, CONTROLLED, during } from "../catalog/stops.ts";
import { playTrial } from "../drivers/embedding/play.ts";
import { attempt, type Entry, lines, type OutcomePattern, type Row, type Scenario } from "./index.ts";

export interface Interrupt {
  name: string;
  order: Order;
  outcome: OutcomePattern;
  clauses: { run: string; adapter: string; link: string };
}

export function interrupted({ name, order, outcome, clauses }: Interrupt): Entry[] {
  const running = HOST_CALLS.flatMap(({ name: call, operation, method }): Row[] => {
    const row = {
      ...CONTROLLED,
      register: [...(operation.register ?? []), { name: "after" }],
      script: lines(attempt(operation.call, "after()"), "after()"),
      grant: { ...operation.grant, functions: [...(operation.grant.functions ?? []), "after"] },
    };
    const never = ["function.call after"];
    return [
      {
        name: `${name}-during/${call}`,
        clause: clauses.run,
        ...row,
        ...during(method, order),
        expect: { outcome, never },
      },
      {
        name: `${name}-seen-by/${call}`,
        clause: clauses.adapter,
        ...row,
        ...during(method, order, CHECK),
        expect: { outcome, never: [...never, "order.report checkControl ok"] },
      },
    ];
  });
  const linking = (["resolver.resolve", "source.readChunk"] as const).flatMap((method): Row[] => {
    const row = {
      ...CONTROLLED,
      script: lines("print(1)", 'import "first"', 'import "second"'),
      grant: { stdout: true, modules: { first: "1", second: "2" } },
    };
    const never = ["stdout.write", "source.readChunk second"];
    return [
      {
        name: `${name}-during/${method}`,
        clause: clauses.link,
        ...row,
        ...during(method, order),
        expect: { outcome, never },
      },
      {
        name: `${name}-seen-by/${method}`,
        clause: clauses.adapter,
        ...row,
        ...during(method, order, CHECK),
        expect: { outcome, never: [...never, "order.report checkControl ok"] },
      },
    ];
  });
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
  return [...running, ...linking, argument, returned];
}
