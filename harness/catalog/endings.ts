/** Runs that end without completing, one for each way that needs no step of the host's. */
import { hostError } from "../../fakes/host.ts";
import type { OutcomePattern, Run } from "../rows/schema.ts";
import { block } from "../rows/script.ts";
import { DEADLINE, during, EXPIRE, panicIn } from "./stops.ts";

export type Ending = [label: string, kind: OutcomePattern["kind"], run: Run];

const importing = (source: string): Run => ({ script: 'import "m"', grant: { modules: { m: source } } });

/** `calls` calls a host function. The engine needs the manual clock. No cancel is among them. */
export function endingsWith(calls: Run): Ending[] {
  return [
    ["an exit", "Exited", { script: "exit(1)", grant: { exit: true } }],
    ["an error", "RuntimeError", { script: "1 / 0" }],
    ["the end of its fuel", "BudgetExceeded", { script: block("while true"), limits: { Fuel: 100 } }],
    ["too many imports", "BudgetExceeded", { ...importing("1"), limits: { ImportCount: 0 } }],
    ["its deadline", "DeadlineExceeded", { ...calls, deadline: DEADLINE, ...during("function.call", EXPIRE) }],
    ["a panic", "InternalFailure", { ...calls, inject: panicIn("function.call") }],
    ["a denied import", "Denied", { script: 'import "m"' }],
    ["an invalid module", "LinkError", importing("let = ")],
    [
      "a failing resolver",
      "HostError",
      { ...importing("1"), inject: [{ method: "resolver.resolve", reply: hostError("down") }] },
    ],
  ];
}
