/** Ways to bring a terminal stop about from inside a script. */

import type { HostMethod } from "../../adapter/host.ts";
import type { Order } from "../../adapter/orders.ts";
import { CANCELLED, DEADLINE_EXCEEDED, overLimit } from "../../fakes/stops.ts";
import { toValue } from "../../fakes/values.ts";
import type { Execution } from "../drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session } from "../drivers/embedding/session.ts";
import { budgetExceeded, cancelled, deadlineExceeded, internalFailure } from "../rows/outcomes.ts";
import type { EngineSetup, Expectation, FunctionSpec, OutcomePattern, Run } from "../rows/schema.ts";

export const DEADLINE = 1000;
/** Cancels the token of a session's first run. */
export const CANCEL: Order = { order: "cancel", token: "token" };
export const CHECK: Order = { order: "checkControl" };

export function setClock(nanos: number, stepNanos = 0): Order {
  return { order: "setClock", clock: MANUAL_CLOCK, nanos: `${nanos}`, stepNanos: `${stepNanos}` };
}

export const EXPIRE: Order = setClock(DEADLINE);

/** A run that can be both cancelled and made late. */
export const CONTROLLED: Pick<EngineSetup, "manualClock"> & Pick<Run, "deadline" | "token"> = {
  manualClock: true,
  deadline: DEADLINE,
  token: "live",
};

/** How a host ends an execution that waits. */
export const GIVING_UP: Record<string, (execution: Execution, session: Session) => Promise<unknown>> = {
  "a cancel": (execution) => execution.cancel().then(() => execution.finish()),
  "the deadline": (execution, session) =>
    session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${DEADLINE}` }).then(() => execution.finish()),
  "a drop": (execution) => execution.drop(),
};

/** Gives `orders` during the first call of `method`. */
export function during(method: HostMethod, ...orders: Order[]): Pick<Run, "inject"> {
  return { inject: [{ method, nth: 1, orders }] };
}

/** `trip` sets a stop off, and `after` shows that the script went on. */
export const TRIP_AND_AFTER: FunctionSpec[] = [{ name: "trip", returns: toValue("x".repeat(100)) }, { name: "after" }];

export interface TerminalStop extends Partial<Pick<Run, "limits" | "inject" | "grant">> {
  /** An expression that causes it. */
  cause: string;
  outcome: OutcomePattern | OutcomePattern[];
  /** It would stop a handler's first statement too, and so hide that the handler was entered. */
  lasting?: boolean;
}

function spending(resource: keyof NonNullable<Run["limits"]>, limit: number, cause: string): TerminalStop {
  return { cause, limits: { [resource]: limit }, outcome: budgetExceeded(resource) };
}

function answered(reply: typeof CANCELLED, outcome: OutcomePattern): TerminalStop {
  return { cause: "trip()", inject: [{ method: "function.call", target: "trip", reply }], outcome };
}

const LONG = `"${"x".repeat(60)}"`;

/** `cancel` is the order that cancels this run's token. */
export function terminalStops(cancel: Order = CANCEL): Record<string, TerminalStop> {
  return {
    Fuel: { ...spending("Fuel", 8000, "range(0, 9000)"), lasting: true },
    HeapBytes: spending("HeapBytes", 100_000, "range(0, 100001)"),
    SingleStringBytes: spending("SingleStringBytes", 100, `${LONG} + ${LONG}`),
    StringAllocations: {
      ...spending("StringAllocations", 50, "map(range(0, 60), fn(n) to_str(n) end)"),
      lasting: true,
    },
    StringBytes: spending("StringBytes", 1000, `replace(${LONG}, "x", ${LONG})`),
    CollectionElements: spending("CollectionElements", 500, "range(0, 501)"),
    InputCalls: { ...spending("InputCalls", 0, "input()"), grant: { stdin: "line\n" } },
    InputBytes: { ...spending("InputBytes", 2, "input()"), grant: { stdin: "line\n" } },
    OutputCalls: { ...spending("OutputCalls", 0, "print(1)"), grant: { stdout: true } },
    OutputBytes: { ...spending("OutputBytes", 1, "print(1)"), grant: { stdout: true } },
    HostCalls: { ...spending("HostCalls", 3, "[trip(), trip(), trip(), trip()]"), lasting: true },
    HostRequestBytes: spending("HostRequestBytes", 100, `trip(${LONG}, ${LONG})`),
    HostResponseBytes: spending("HostResponseBytes", 99, "trip()"),
    HostCallBytes: spending("HostCallBytes", 100, `trip(${LONG}, ${LONG})`),
    deadline: { cause: "[trip(), 1]", ...during("function.call", EXPIRE), outcome: deadlineExceeded, lasting: true },
    cancel: { cause: "[trip(), 1]", ...during("function.call", cancel), outcome: cancelled, lasting: true },
    // An adapter's own answer leaves the token and the clock as they were, so nothing stops the script a second time.
    "adapter-budget": answered(overLimit("HostResponseBytes", "1"), budgetExceeded("HostResponseBytes")),
    "adapter-deadline": answered(DEADLINE_EXCEEDED, deadlineExceeded),
    "adapter-cancel": answered(CANCELLED, cancelled),
  };
}

/** What a run needs for `stop` to happen, whatever its script. */
export function setUpFor({ limits, inject, grant }: TerminalStop): Omit<Run, "script"> {
  const { deadline, token } = CONTROLLED;
  return { deadline, token, limits, linkLimits: {}, inject, grant: { ...grant, functions: ["trip", "after"] } };
}

export const PANIC_TEXT = "panic-payload-4d1f9b";
export const panicIn = (method: HostMethod): Run["inject"] => [
  { method, orders: [{ order: "panic", message: PANIC_TEXT }] },
];
export const PANICKED: Expectation = { outcome: internalFailure, stdout: "", hidden: [PANIC_TEXT] };
