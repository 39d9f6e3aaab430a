/** Probes of each callable name. A backend with a list of its own answers one of them differently. */
import { BUILTINS } from "../../../harness/catalog/builtins.ts";
import { onBothSurfaces, scriptCases, type Template } from "../../../harness/models/comparison/cases.ts";
import { catching } from "../../../harness/models/comparison/scripts.ts";
import { NEXT_RUN } from "../../../harness/models/comparison/world.ts";
import { block, lines } from "../../../harness/rows/script.ts";

const SAMPLES = '[2, -1.5, "a", [2, 1], {"a": 1}, fn(x) x end, null]';

function tried(expression: string): string {
  return catching(`print(${expression})`);
}

function overSamples(call: (values: string[]) => string, arity: number): string {
  const probe = tried(call(["a", "b", "b"].slice(0, arity)));
  const inner = arity > 1 ? block(`for b in ${SAMPLES}`, probe) : probe;
  return arity > 0 ? block(`for a in ${SAMPLES}`, inner) : inner;
}

/** A user's binding comes before a builtin or a host function, wherever the call stands. */
function shadowings(name: string): string[] {
  const own = 'fn(x) "own" end';
  return [
    block("if true", `let ${name} = ${own}`, tried(`${name}(null)`), tried(`map([1], fn(x) ${name}(null) end)`)),
    block(
      "if true",
      block(`fn through(${name})`, `return ${name}(null)`),
      tried(`through(${own})`),
      tried("through(1)"),
    ),
  ];
}

function probeOf(name: string, arity: number): string {
  // Under the legacy profile the clock is the real one.
  const call = (values: string[]): string =>
    (name === "now" ? "type(@)" : "@").replace("@", `${name}(${values.join(", ")})`);
  const counts = [4, 3, 2, 1, 0].filter((count) => name !== "exit" || count > 0);
  return lines(
    ...(name === "print" ? [] : shadowings(name)),
    ...counts.map((count) => tried(call(Array(count).fill("null")))),
    // An Int in range would end the program.
    overSamples(call, arity).replace("[2,", name === "exit" ? "[256," : "[2,"),
  );
}

const BUILTIN_PROBES: Record<string, string> = Object.fromEntries([
  ...BUILTINS.map(({ name, maxArity }) => [name, probeOf(name, maxArity ?? 2)]),
  ["as-values", lines(...["len", "read_file", "now"].map((name) => tried(`type(${name})`)), tried("map([[]], len)"))],
  // What an engine might have kept in one backend only.
  [
    "other-names",
    lines(
      ...["remove_tree", "http_get", "eval", "system", "sleep", "println", "constructor"].map((name) =>
        tried(`${name}(null)`),
      ),
    ),
  ],
]);

const HOST_PROBES: Record<string, string> = Object.fromEntries(
  ["host_echo", "host_failing", "host_denied", "host_unregistered"].map((name) => [name, probeOf(name, 1)]),
);

/** A global binding may be made after the function that calls it, or in an earlier run. */
const LATE_SHADOWING: string = lines(
  block("fn call()", 'return [upper("a"), now(), host_echo(1)]'),
  tried("call()"),
  ...["upper", "now", "host_echo"].map((name) => `let ${name} = fn(${name === "now" ? "" : "x"}) "own ${name}" end`),
  tried("call()"),
  NEXT_RUN,
  tried('[call(), upper("a"), now(), host_echo(1)]'),
);

const callables: Template = {
  name: "callables",
  clause: "backends-resolve-callables-alike",
  mode: "effects",
  surface: "embedding",
};

export default [
  ...onBothSurfaces("TM-AT-22", callables, BUILTIN_PROBES),
  ...scriptCases("TM-AT-22", callables, { ...HOST_PROBES, "late-shadowing": LATE_SHADOWING }),
];
