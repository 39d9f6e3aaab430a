/** However a block, a call or a handler is left, it gives back all that it held: many turns peak where a few do, and no lower. */
import { hostError } from "../../../fakes/host.ts";
import { CANCELLED } from "../../../fakes/stops.ts";
import { toValue } from "../../../fakes/values.ts";
import { CHEAPEST_CALLS, SMALL_VALUES } from "../../../harness/catalog/builtins.ts";
import { mount } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { spent } from "../../../harness/models/boundary.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cancelled,
  cases,
  completed,
  exited,
  lines,
  type OutcomePattern,
  type Run,
  runtimeError,
} from "../../../harness/rows/index.ts";

const [FEW, MANY] = [2, 10];
/** The header of a string or a collection (EC 5.1). */
const SMALLEST_OBJECT = 24;

const HELD = '[to_str(10), {"k": [1]}]';
const quietly = (body: string): string => attempt(body, "");

/** Each holds something while `inner` runs. */
const HOLDERS = {
  branch: (inner: string) => block("if true", `let held = ${HELD}`, inner),
  "list loop": (inner: string) => block(`for held in ${HELD}`, inner),
  "text loop": (inner: string) => block("for held in to_str(10)", inner),
  "dict loop": (inner: string) => block('for held in {"k": 1}', inner),
  try: (inner: string) => attempt(lines(`let held = ${HELD}`, inner), "1 / 0"),
  handler: (inner: string) => attempt("1 / 0", lines(`let held = ${HELD}`, inner)),
};

function everyHolder(inner: string): string {
  return Object.values(HOLDERS).reduce((nested, holder) => holder(nested), inner);
}

/** Each fails with something half done. */
const FAILURES = [
  `[${HELD}, 1 / 0]`,
  `{"k": ${HELD}, "l": 1 / 0}`,
  'f"{to_str(10)}{1 / 0}"',
  `${HELD}[5]`,
  `second(${HELD}, 1 / 0)`,
  `second(${HELD})`,
  `len(${HELD}, 1)`,
  `map([1, 0], fn(x) [${HELD}, 1 / x] end)`,
  `filter([1, 0], fn(x) [${HELD}, 1 / x] end)`,
  `each([1, 0], fn(x) [${HELD}, 1 / x] end)`,
  `failing(${HELD})`,
  `ungranted(${HELD})`,
  "now()",
  `print(${HELD})`,
  `write_file("@none/f", to_str(${HELD}))`,
  "fall(3)",
  "pop(empty)",
  `push(kept, ${HELD})`,
  `empty[0] = ${HELD}`,
  `kept[1] = ${HELD}`,
];

const SUCCESSES = [
  `fetch(${HELD})`,
  'read_lines("f")',
  'list_dir("d")',
  'env("KEY")',
  `kept["k"] = ${HELD}`,
  lines(`push(empty, ${HELD})`, `empty[0] = ${HELD}`, "pop(empty)"),
  lines(`let shared = ${HELD}`, "let copy = shared", "pop(copy)", "push(shared, copy)"),
  `${HELD} == ${HELD}`,
  `${HELD} and ${HELD} or 1`,
  `capturing(${HELD})()`,
];

const PRELUDE = lines(
  'let kept = {"k": 1}',
  "let empty = []",
  block("fn second(a, b)", "return b"),
  block("fn capturing(held)", "return fn() held end"),
  block("fn fall(n)", `let held = ${HELD}`, "return 1 / n + fall(n - 1)"),
);

const WITH_A_HOST: Omit<Run, "script"> = {
  grant: { functions: ["fetch", "failing"], env: { KEY: "value" }, mounts: { default: mount() } },
  inject: [{ method: "function.call", target: "failing", reply: hostError("down") }],
};

function steady(label: string, body: string): Cell {
  const script = lines(
    PRELUDE,
    block("fn turn()", body),
    "let turns = to_int(args()[0])",
    // The peak is reached in the last turn, so that it also shows what was given back twice.
    block("while turns > 0", quietly("turn()"), "turns = turns - 1", block("if turns == 0", "range(0, 300)")),
  );
  return [
    label,
    async (session) => {
      const register = [
        { name: "fetch", returns: toValue(["a", { k: "b" }]) },
        { name: "failing" },
        { name: "ungranted" },
      ];
      await session.build({ register });
      const peakOf = async (turns: number): Promise<number> => {
        const context = await session.createContext(`context#${turns}`);
        const seen = await session.run({ ...WITH_A_HOST, script, args: [`${turns}`] }, { context });
        session.given(seen, { outcome: completed });
        return Number(spent(session, seen, "HeapBytes"));
      };
      const few = await peakOf(FEW);
      const growth = (await peakOf(MANY)) - few;
      const holds = Math.abs(growth) < SMALLEST_OBJECT * (MANY - FEW);
      session.check(
        "peak heap",
        holds,
        `the same after ${MANY} turns as after ${FEW}`,
        `${Math.abs(growth)} bytes ${growth < 0 ? "less" : "more"}`,
      );
    },
  ];
}

function waysOut(): Cell[] {
  const inALoop = (jump: string): string =>
    lines(
      ...Object.values(HOLDERS).map((holder) => block("for i in [1, 2]", holder(jump))),
      block("for i in [1]", HOLDERS.try(HOLDERS.handler(HOLDERS.try(jump)))),
    );
  return [
    steady("to the end of each kind of block", everyHolder("1")),
    steady("`return` from each kind of block", everyHolder(`return ${HELD}`)),
    steady("an error through each kind of block", everyHolder("1 / 0")),
    steady(
      "an error caught in the same function",
      lines(...Object.values(HOLDERS).map((holder) => quietly(holder("1 / 0")))),
    ),
    ...["break", "continue"].map((jump) => steady(`\`${jump}\` from each kind of block`, inALoop(jump))),
  ];
}

function expressions(): Cell[] {
  const values = Object.entries(SMALL_VALUES).flatMap(([name, value]) =>
    name === "f" ? [] : `let ${name} = ${value}`,
  );
  const builtins = CHEAPEST_CALLS.map(({ call }) => quietly(call.replace(/\bf\)$/, "fn(x) x end)")));
  const refused = CHEAPEST_CALLS.map(({ call }) => quietly(call.replace(/[^(,]*\)$/, 'to_str(10) == "")')));
  return [
    steady("expressions that fail half way", lines(...FAILURES.map(quietly))),
    steady("results that are dropped", lines(...SUCCESSES)),
    steady("each builtin", lines(...values, ...builtins)),
    steady("each builtin with a last argument of the wrong type", lines(...values, ...refused)),
  ];
}

/** Each ends a run in the middle of every kind of block, inside a callback. */
const ENDINGS: [cause: string, outcome: OutcomePattern][] = [
  ["exit(0)", exited(0)],
  ["1 / 0", runtimeError()],
  ["range(0, 501)", budgetExceeded()],
  ["stopping()", cancelled],
];

function betweenRuns(): Cell[] {
  return ENDINGS.map(([cause, outcome]) => [
    `runs that end at ${cause}`,
    async (session) => {
      await session.build({ register: [{ name: "stopping" }] });
      session.given(await session.run({ script: block("fn end_here(x)", everyHolder(cause)) }), { outcome: completed });
      const ending: Run = {
        script: `each([${HELD}], end_here)`,
        grant: { exit: true, functions: ["stopping"] },
        limits: { CollectionElements: 500 },
        inject: [{ method: "function.call", reply: CANCELLED }],
      };
      const live: (string | undefined)[] = [];
      for (let round = 0; round < 3; round++) {
        session.given(await session.run(ending), { outcome });
        live.push((await session.run({ script: "1" })).usage?.liveHeapBytes);
      }
      session.equal("live heap after the third such run, as after the second", live[2], live[1]);
    },
  ]);
}

export default cases("TM-AT-06", [
  everyCell({ name: "heap-released/each-way-out", clause: "heap-is-released" }, waysOut),
  everyCell({ name: "heap-released/each-expression", clause: "heap-is-released" }, expressions),
  everyCell({ name: "heap-released/each-ending", clause: "heap-is-released" }, betweenRuns),
]);
