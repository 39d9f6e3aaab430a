/** Only the active calls of user functions count towards the 128, whatever ran or failed before them. */
import { hostError } from "../../../fakes/host.ts";
import { CHEAPEST_CALLS, SMALL_VALUES } from "../../../harness/catalog/builtins.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cases,
  completed,
  exited,
  lines,
  type OutcomePattern,
  runtimeError,
  type Trial,
} from "../../../harness/rows/index.ts";

/** `down(n)` runs `last` in the nth active call. */
const descending = (...last: string[]): string =>
  block("fn down(n)", block("if n > 1", "return down(n - 1)"), ...last, "return 1");

/** Prints 128, and then fails with a frame for each call. */
const MEASURE = lines(descending(), "down(128)", "print(128)", "down(129)");
const EXACT = { outcome: runtimeError("overflow", { frames: 128 }), stdout: "128\n" };

const HOST: Omit<Trial, "script" | "expect"> = {
  register: [{ name: "fetch" }, { name: "failing" }, { name: "ungranted" }],
  grant: { stdout: true, exit: true, functions: ["fetch", "failing"] },
};

const CALLEES = lines(
  block("fn one(x)", "return x"),
  block("fn fail(x)", "return 1 / 0"),
  block("fn leave(x)", block("for i in [1]", attempt("return 1", ""))),
  block("fn endless(x)", "each([1], endless)"),
);

/** Each leaves a call in its own way, or gives one up before it begins. */
const EARLIER_CALLS = [
  ...["one()", "one(1 / 0)", "one(fail(1))", "one(1)(1)", "leave(1)", "endless(1)", "abs(fail(1))", "abs(null)"],
  ...["fetch()", "failing()", "ungranted()"],
  ...["map", "filter", "each"].flatMap((name) =>
    ["leave", "fail", "fn() 1 end", "1"].map((callback) => `${name}([1], ${callback})`),
  ),
];

const EARLIER_ENDS: [cause: string, outcome: OutcomePattern][] = [
  ["exit(0)", exited(0)],
  ["range(0, 501)", budgetExceeded()],
];

function counted(): Cell[] {
  const values = Object.entries(SMALL_VALUES).map(([name, value]) => `let ${name} = ${value}`);
  // Their Lists are empty, so none calls back.
  const builtins = CHEAPEST_CALLS.map(({ call }) => call);
  const inject = [{ method: "function.call" as const, target: "failing", reply: hostError("down") }];
  const earlier = EARLIER_CALLS.map((call) => attempt(call, ""));
  return [
    [
      "builtins and host functions in the 128th call",
      {
        ...HOST,
        script: lines(descending(...values, ...builtins, "fetch()", "print(128)"), "down(128)"),
        expect: { outcome: completed, stdout: "128\n" },
      },
    ],
    ["after each way out of a call", { ...HOST, inject, script: lines(CALLEES, ...earlier, MEASURE), expect: EXACT }],
    ...EARLIER_ENDS.map(([cause, outcome]): Cell => {
      const script = lines(descending(cause), "each([3], down)");
      const before = [{ script, grant: HOST.grant, limits: { CollectionElements: 500 }, expect: { outcome } }];
      return [`after a run that ends at ${cause}`, { ...HOST, before, script: MEASURE, expect: EXACT }];
    }),
  ];
}

export default cases("TM-AT-07", [
  everyCell({ name: "calls/what-counts", clause: "call-depth-is-128", twin: "calls/direct-128" }, counted),
]);
