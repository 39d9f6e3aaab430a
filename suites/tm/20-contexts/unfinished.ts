/** An execution that ends in the middle of something commits all that it did, or none of it. */
import { setUpFor, TRIP_AND_AFTER, terminalStops } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { attempt, block, cases, completed, exited, lines, product, runtimeError } from "../../../harness/rows/index.ts";
import type { OutcomePattern, Run } from "../../../harness/rows/schema.ts";

const STATE = lines(
  "let number = 1",
  "let replaced = 1",
  "let items = [1]",
  "let alias = items",
  'let table = {"k": [1]}',
  "let loads = []",
  block("fn make()", "let held = []", `return ${block("fn(x)", block("if x", "push(held, x)"), "return len(held)")}`),
  "let keep = make()",
  block("fn read_replaced()", "return replaced"),
);

const SHOWN = '[number, replaced, items, alias, table["k"], len(table), loads, keep(false)]';

/** Each cell is written twice, in two ways, and an error is caught in between. */
const CHANGES = lines(
  "number = 2",
  "replaced = 2",
  "let replaced = 3",
  "push(items, 2)",
  'table["k"] = [2]',
  "keep(true)",
  attempt("1 / 0", "number = 3"),
  "replaced = 4",
  "items = [len(items)]",
  'table["new"] = 2',
  "keep(true)",
);

const AS_BEFORE = "[1, 1, [1], [1], [1], 1, [], 0]";
const asChanged = (loads: string): string => `[3, 4, [2], [1], [2], 2, ${loads}, 2]`;

/** The modules are the same in every run: the place where one stops is chosen by the global `stop_in`. */
function modulesWith(cause: string): Record<string, string> {
  const stop = (place: string): string => block(`if stop_in == "${place}"`, cause);
  return {
    outer: lines("push(loads, 1)", stop("module"), 'import "inner"', stop("module-after-its-import")),
    inner: lines("push(loads, 2)", stop("nested-module")),
  };
}

const inFunction = (...body: string[]): string => block("fn act(x)", ...body);

/** What comes after the import, and which modules have begun by then. */
const PLACES: Record<string, [rest: (cause: string) => string, loads: string]> = {
  module: [() => "", "[1]"],
  "nested-module": [() => "", "[1, 2]"],
  "module-after-its-import": [() => "", "[1, 2]"],
  "after-a-repeated-import": [(cause) => lines('import "inner"', cause), "[1, 2]"],
  handler: [(cause) => attempt("1 / 0", cause), "[1, 2]"],
  "loop-over-a-changed-list": [(cause) => block("for item in items", cause), "[1, 2]"],
  "handler-in-a-callback": [(cause) => lines(inFunction(attempt("1 / 0", cause)), "each(items, act)"), "[1, 2]"],
};

interface Ending extends Omit<Run, "script"> {
  cause: string;
  outcome: OutcomePattern | OutcomePattern[];
}

function stopping(place: string, { cause, outcome: _, ...run }: Ending): Run {
  const rest = PLACES[place]?.[0](cause) ?? "";
  const script = lines(`let stop_in = "${place}"`, CHANGES, 'import "outer"', rest);
  return { ...run, script, grant: { ...run.grant, modules: modulesWith(cause) } };
}

async function expectState(session: Session, state: string): Promise<void> {
  const seen = await session.run({ script: `print(${SHOWN} == ${state})`, grant: { stdout: true } });
  session.expect(seen, { outcome: completed, stdout: "true\n" });
}

/** Nothing is left: each module runs again, and a function shares its cell with the global as before. */
async function expectUndone(session: Session, cause: string): Promise<void> {
  await expectState(session, AS_BEFORE);
  const script = lines(
    'let stop_in = ""',
    'import "outer"',
    "replaced = 9",
    "print([loads, read_replaced()] == [[1, 2], 9])",
  );
  const seen = await session.run({ script, grant: { stdout: true, modules: modulesWith(cause) } });
  session.expect(seen, { outcome: completed, stdout: "true\n" });
}

async function begin(session: Session, manualClock?: boolean): Promise<void> {
  await session.build({ register: TRIP_AND_AFTER, manualClock });
  session.given(await session.run({ script: STATE }), { outcome: completed });
}

function undone(endings: Record<string, Ending>, places = Object.keys(PLACES)): Cell[] {
  return product({ place: places, ending: Object.entries(endings) }).map(({ place, ending: [name, ending] }) => [
    `${name} in: ${place}`,
    async (session) => {
      await begin(session, ending.deadline !== undefined);
      session.given(await session.run(stopping(place, ending)), { outcome: ending.outcome });
      await expectUndone(session, ending.cause);
    },
  ]);
}

const ERROR: Ending = { cause: "1 / 0", outcome: runtimeError() };
const IN_MODULES = ["module", "nested-module"];

const failingTwice: Cell = [
  "two failures in a row",
  async (session) => {
    await begin(session);
    for (const place of IN_MODULES)
      session.given(await session.run(stopping(place, ERROR)), { outcome: ERROR.outcome });
    await expectUndone(session, ERROR.cause);
  },
];

function stops(): Record<string, Ending> {
  const wanted = Object.entries(terminalStops({ order: "cancel", token: "token#2" })).filter(([name]) =>
    ["Fuel", "deadline", "cancel"].includes(name),
  );
  return Object.fromEntries(
    wanted.map(([name, stop]) => [name, { ...setUpFor(stop), cause: stop.cause, outcome: stop.outcome }]),
  );
}

function exiting(): Cell[] {
  const exit: Ending = { cause: "exit(3)", outcome: exited(3), grant: { exit: true } };
  return Object.entries(PLACES).map(([place, [, loads]]) => [
    place,
    async (session) => {
      await begin(session);
      session.given(await session.run(stopping(place, exit)), { outcome: exit.outcome });
      await expectState(session, asChanged(loads));
    },
  ]);
}

function dropped(): Cell[] {
  const spinning: Ending = {
    cause: lines("after()", block("while true")),
    outcome: [],
    grant: { functions: ["after"] },
  };
  return IN_MODULES.map((place) => [
    place,
    async (session) => {
      await begin(session);
      const execution = await Execution.start(session, stopping(place, spinning));
      await execution.pollUntil(() => session.host.calls("function.call").length > 0, { maxFuel: 200 });
      await execution.drop();
      await expectUndone(session, spinning.cause);
    },
  ]);
}

export default cases("TM-AT-20", [
  everyCell({ name: "unfinished/error", clause: "rollback-forgets-what-was-read" }, () => [
    ...undone({ error: ERROR }),
    failingTwice,
  ]),
  everyCellOnce({ name: "unfinished/stop", clause: "stop-rolls-back" }, () => undone(stops(), IN_MODULES)),
  everyCell({ name: "unfinished/exit", clause: "exit-commits" }, exiting),
  everyCell({ name: "unfinished/drop", clause: "stop-rolls-back", phase: 4, backends: "none" }, dropped),
]);
