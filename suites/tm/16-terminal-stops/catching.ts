/** No terminal stop enters a handler, and each undoes the run's language state. */

import { SITES } from "../../../harness/catalog/sites.ts";
import { setUpFor, type TerminalStop, TRIP_AND_AFTER, terminalStops } from "../../../harness/catalog/stops.ts";
import { attempt, block, cases, completed, ensure, lines, product, type Row } from "../../../harness/rows/index.ts";

const STOPS = terminalStops();
const SETUP = { register: TRIP_AND_AFTER, manualClock: true };
const WENT_ON = "function.call after";

/** Each puts an expression somewhere under a `try` with the given handler. */
const NESTINGS: Record<string, (cause: string, handler: string) => string> = {
  try: attempt,
  "nested-try": (cause, handler) => attempt(attempt(cause, handler), handler),
  "try-in-function": (cause, handler) => lines(block("fn act()", attempt(`return ${cause}`, handler)), "act()"),
  "try-in-callback": (cause, handler) => lines(block("fn act(x)", attempt(cause, handler)), "each([1], act)"),
  argument: (cause, handler) => attempt(`type(${cause})`, handler),
  ...Object.fromEntries(
    Object.entries(SITES)
      .filter(([name]) => name !== "hot-loop")
      .map(([name, site]) => [name, (cause: string, handler: string) => attempt(site(cause), handler)]),
  ),
};

function placed(nesting: string, cause: string, handler: string): Pick<Row, "script"> & { modules?: { m: string } } {
  const nest = NESTINGS[nesting];
  return nest ? { script: nest(cause, handler) } : { script: 'import "m"', modules: { m: attempt(cause, handler) } };
}

function caught(nesting: string): Row {
  const { script, modules } = placed(nesting, "1 / 0", "after()");
  const grant = { functions: ["after"], modules };
  const calls = [...(modules ? ["resolver.resolve"] : []), WENT_ON];
  const clause = "stops-bypass-catch";
  return { name: `${nesting}/ordinary-error`, clause, ...SETUP, script, grant, expect: { outcome: completed, calls } };
}

function uncaught(nesting: string, name: string): Row {
  const stop = STOPS[name] as TerminalStop;
  // With an empty handler, a lasting stop that was caught shows as Completed.
  const { script, modules } = placed(nesting, stop.cause, stop.lasting ? "" : "after()");
  const run = setUpFor(stop);
  return {
    name: `${nesting}/${name}`,
    clause: "stops-bypass-catch",
    twin: `${nesting}/ordinary-error`,
    ...SETUP,
    ...run,
    script,
    grant: { ...run.grant, modules },
    expect: { outcome: stop.outcome, never: [WENT_ON] },
  };
}

const STATE = lines(
  "let number = 1",
  "let list = [1]",
  'let dict = {"k": 1}',
  block("fn version()", "return 1"),
  block("fn make()", "let cell = 0", `return ${block("fn(step)", "cell = cell + step", "return cell")}`),
  "let counter = make()",
  "let loads = 0",
);

const CHANGES = lines(
  'import "m"',
  "number = 2",
  "push(list, 2)",
  "list[0] = 2",
  'dict["k"] = 2',
  'dict["new"] = 2',
  block("fn version()", "return 2"),
  "counter(1)",
  "let added = 2",
);

const MODULES = { m: "loads = loads + 1" };

function rolledBack(name: string): Row {
  const stop = terminalStops({ order: "cancel", token: "token#2" })[name] as TerminalStop;
  const run = setUpFor(stop);
  const stopped = { ...run, script: lines(CHANGES, stop.cause), grant: { ...run.grant, modules: MODULES } };
  return {
    name: `rollback/${name}`,
    clause: "stop-rolls-back",
    ...SETUP,
    before: [
      { script: STATE, expect: { outcome: completed } },
      { ...stopped, expect: { outcome: stop.outcome } },
    ],
    // The module runs again, because the mark that it was loaded has been undone too.
    script: lines(
      'print(number, len(list), list[0], len(dict), dict["k"], version(), counter(0), loads)',
      attempt("added"),
      'import "m"',
      ensure("loads == 1"),
    ),
    grant: { stdout: true, modules: MODULES },
    expect: { outcome: completed, stdout: "1 1 1 1 1 1 0 0\nname\n" },
  };
}

const nestings = [...Object.keys(NESTINGS), "module"];
/** One stop of each sort that an engine may unwind in its own way. */
const EVERYWHERE = ["Fuel", "CollectionElements", "adapter-deadline", "adapter-cancel"];

export default cases("TM-AT-16", [
  ...nestings.map(caught),
  ...product({ nesting: nestings, stop: Object.keys(STOPS) })
    .filter(({ nesting, stop }) => nesting === "try" || EVERYWHERE.includes(stop))
    .map(({ nesting, stop }) => uncaught(nesting, stop)),
  ...Object.keys(STOPS).map(rolledBack),
]);
