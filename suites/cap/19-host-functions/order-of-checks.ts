/** Two things are wrong with one call, and the check that SD 3.7 puts first is the one that speaks. */
import { OPERATIONS } from "../../../harness/catalog/operations.ts";
import { SITES_AND_TOP } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { block, budgetExceeded, cases, type Expectation, lines, runtimeError } from "../../../harness/rows/index.ts";
import type { FunctionSpec } from "../../../harness/rows/schema.ts";

const register: FunctionSpec[] = [{ name: "one", arity: { kind: "Exact", count: 1 } }];
const grant = { functions: ["one"] };

/** `left` host calls are allowed, and as many are made before `script`. */
function afterTheLastCall(label: string, left: number, script: string, outcome: Expectation["outcome"]): Cell {
  const earlier = Array<string>(left).fill("one(0)");
  const expect = { outcome, calls: earlier.map(() => "function.call one (0)") };
  const trial = { register, grant, script: lines(...earlier, script), limits: { HostCalls: left }, expect };
  return [`${label}, after ${left} of ${left} host calls`, trial];
}

function withNoCallLeft(): Cell[] {
  const stopped = budgetExceeded("HostCalls");
  const inOneLoop = block("for n in [1, 0]", "one(1 / n)");
  return [
    ...[0, 2].flatMap((left) => [
      afterTheLastCall("an argument that fails", left, "one(1 / 0)", stopped),
      afterTheLastCall("an argument that is unknown", left, "one([missing])", stopped),
      afterTheLastCall("one argument too many", left, "one(1, 1 / 0)", runtimeError("argument")),
      afterTheLastCall("an unknown function", left, "other(1 / 0)", runtimeError("name")),
    ]),
    ...Object.entries(SITES_AND_TOP).map(([site, at]) => afterTheLastCall(site, 0, at("one(1 / 0)"), stopped)),
    [
      "the second turn of one call",
      { register, grant, script: inOneLoop, limits: { HostCalls: 1 }, expect: { outcome: stopped } },
    ],
  ];
}

/** A builtin looks at its arguments before anything is charged for its action. */
function builtinsWithNoCallLeft(): Cell[] {
  const limits = { HostCalls: 0, OutputCalls: 0, InputCalls: 0 };
  return OPERATIONS.filter(({ register, call }) => !register && !call.endsWith("()")).map(({ call, grant }) => {
    const script = call.replace(/\([^,)]*/, "(1 / 0");
    return [script, { script, grant, limits, expect: { outcome: runtimeError("zero_division"), calls: [] } }];
  });
}

function raising(wrong: [label: string, script: string, kind: string][]): Cell[] {
  return wrong.map(([label, script, kind]) => [label, { script, expect: { outcome: runtimeError(kind) } }]);
}

/** Callee, arity, arguments. */
function userFunctions(): Cell[] {
  return raising([
    ["no function, and an argument that fails", lines("let number = 1", "number(1 / 0)"), "type"],
    ["one argument too many, which fails", lines(block("fn none()", "return 1"), "none(1 / 0)"), "argument"],
    ["a lambda with one argument too many, which fails", lines("let f = fn() 1 end", "f(1 / 0)"), "argument"],
  ]);
}

/** The depth comes after the callee and before the rest. Only Phase 5 fixes where the limit lies. */
function atTheDepthLimit(): Cell[] {
  const atTheLimit = (call: string): string =>
    lines(
      block("fn last(x)", "return x"),
      block("fn down(n)", block("if n == 128", `return ${call}`), "return down(n + 1)"),
      "down(1)",
    );
  return raising([
    ["an unknown callee", atTheLimit("missing(1)"), "name"],
    ["one argument too many", atTheLimit("last(1, 2)"), "overflow"],
    ["an argument that fails", atTheLimit("last(1 / 0)"), "overflow"],
  ]);
}

const clause = "checks-precede-arguments";

export default cases("CAP-AT-19", [
  everyCell({ name: "two-faults/no-call-left", clause, phase: 3 }, withNoCallLeft),
  everyCell(
    { name: "two-faults/builtins", clause: "call-is-checked-before-its-grant", phase: 3, backends: "none" },
    builtinsWithNoCallLeft,
  ),
  everyCell({ name: "two-faults/user-functions", clause }, userFunctions),
  everyCell({ name: "two-faults/too-deep", clause, phase: 5 }, atTheDepthLimit),
]);
