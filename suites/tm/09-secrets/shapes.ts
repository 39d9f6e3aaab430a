/** Each builtin and operator fails over a secret of each shape, beside operands of each type. */
import { BUILTINS } from "../../../harness/catalog/builtins.ts";
import { mount } from "../../../harness/catalog/operations.ts";
import { times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { attempt, block, cases, type Grants, lines, runtimeError } from "../../../harness/rows/index.ts";

/** Short, so that a message which quotes only the start or the end of a value still shows one. */
const WORD = "q7zk4w";
const DIGITS = "7391846";
const hidden = [WORD, DIGITS];

const env = { WORD, DIGITS };
const grant: Grants = {
  env: Object.fromEntries(Object.entries(env).map(([key, value]) => [key, { value, classification: "Secret" }])),
  mounts: { default: mount(["Read", "Delete", "Metadata", "List"]) },
  exit: true,
  stdout: true,
};

const SET_UP = lines('let w = env("WORD")', 'let n = env("DIGITS")', "let keyed = {}", "keyed[w] = 1");

const COMMON_SHAPES = ["w", "n + n + n + n", '"@" + w + "/f"', "[1, [w]]", "keyed", "to_float(n + n + n + n)"];

/** Each takes another branch in a builtin that parses, measures or prints its operand. */
const SHAPES = [
  ...COMMON_SHAPES,
  ...["n", '"-" + n + n + n', "n + w", 'n + "." + n', 'n + "e999"', '" " + n + "\\n"', 'w + "紡😀" + w', '"%" + w'],
  ...[`replace("${"-".repeat(65)}", "-", w)`, '"@" + n', 'w + "\\\\"', "[w]", '{"k": w}', "fn() w end", "to_float(n)"],
];

/** The templates for an index and an exit code hold the number, and `range` would count up to it. */
const SECRET_INTS = ["to_int(n)", "to_int(n) * 1000000000000"];
const TAKES_AN_INT = /^(exit|range)\(|\[v\]/;

const OTHERS = ['"f"', "2", "0", "[1]", "{}", "fn(x) x end"];

const OPERATORS = [
  ...["+", "-", "*", "/", "%", "<"].flatMap((operator) => [`v ${operator} other`, `other ${operator} v`]),
  ...["-v", "v * v", "v[99999]", "v[-99999]", "v[other]", "other[v]", "v(other)", "other(v, v)"].map(
    (expression) => `let y = ${expression}`,
  ),
  ...["v[99999] = other", "v[other] = v", "other[v] = 1", "undefined = v", block("for x in v", "break")],
];

function builtinCalls(): string[] {
  return BUILTINS.filter(({ name }) => name !== "print").flatMap(({ name, maxArity }) => {
    const count = maxArity ?? 2;
    const calls = times(count, (at) => times(count, (index) => (index === at ? "v" : "other")));
    return [...calls, times(count + 1, () => "v")].map((given) => `${name}(${given.join(", ")})`);
  });
}

/** Each message is printed once. */
function caught(use: string): Cell {
  // Only a call with the secret alone gets every shape.
  const secrets = /^\w+\(v\)$/.test(use) ? SHAPES : COMMON_SHAPES;
  const shapes = TAKES_AN_INT.test(use) ? secrets : [...secrets, ...SECRET_INTS];
  const others = use.includes("other") ? OTHERS : ["0"];
  const tried = attempt(use, 'messages[e["message"]] = 1');
  const loops = block(`for given in [${others.join(", ")}]`, block("for v in shapes", "let other = given", tried));
  const script = lines(
    SET_UP,
    `let shapes = [${shapes.join(", ")}]`,
    "let messages = {}",
    loops,
    'print("saw", messages)',
  );
  return [use, { script, grant, expect: { prints: ["saw"], hidden } }];
}

/** An uncaught error has a trace, and Debug and Display texts. */
function uncaught(shape: string): Cell {
  const fail = block("fn fail(v)", "let local = [v]", "return to_int(v) / 0");
  const script = lines(SET_UP, fail, `each([${shape}], fail)`);
  return [shape, { script, grant, expect: { outcome: runtimeError(), hidden } }];
}

const header = { clause: "errors-hold-no-values", twin: "env/readable" };

export default cases("TM-AT-09", [
  everyCellOnce({ name: "sizes/builtins", ...header }, () => builtinCalls().map(caught)),
  everyCell({ name: "sizes/operators", ...header }, () => OPERATORS.map(caught)),
  everyCellOnce({ name: "sizes/uncaught", ...header }, () => [...SHAPES, ...SECRET_INTS].map(uncaught)),
]);
