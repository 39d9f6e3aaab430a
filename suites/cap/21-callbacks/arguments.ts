/** A callback gets exactly the arguments of its own call, as they are at that moment. */
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { block, cases, lines } from "../../../harness/rows/index.ts";

const register = [{ name: "take" }, { name: "echo", returns: "arguments" as const }];

/** `calls` are those that the host must see, in order. */
function passing(label: string, script: string, calls: string[]): Cell {
  const expect = { calls: calls.map((call) => `function.call ${call}`) };
  return [label, { register, grant: { functions: ["take", "echo"] }, script, expect }];
}

const taking = (...given: string[]): string[] => given.map((values) => `take (${values})`);

/** One call in the source sends a collection before and after each change. */
function changing(label: string, first: string, changes: Record<string, string>): Cell {
  const steps = Object.keys(changes).flatMap((change) => [change, "send()"]);
  const script = lines(`let v = ${first}`, block("fn send()", "take(v)"), "send()", ...steps);
  return passing(label, script, taking(first, ...Object.values(changes)));
}

function cells(): Cell[] {
  const sparse = ["1, 2, 3", "null", "1, null", "null, null, 1", "", '0, false, ""', "[null], {}, []"];
  return [
    passing("few and empty arguments", lines(...sparse.map((given) => `take(${given})`)), taking(...sparse)),
    passing("calls among the arguments", "take(1, echo(2, echo(3)), echo(), 4)", [
      ...["echo (3)", "echo (2, [3])", "echo ()"],
      ...taking("1, [2, [3]], [], 4"),
    ]),
    changing("a List that changes", "[1, 2]", {
      "v[0] = 3": "[3, 2]",
      "pop(v)\npush(v, 4)": "[3, 4]",
      "pop(v)": "[3]",
    }),
    changing("a Dict that changes", '{"a": 1}', { 'v["a"] = 2': '{"a": 2}', 'v["b"] = null': '{"a": 2, "b": null}' }),
  ];
}

export default cases("CAP-AT-21", [
  everyCell({ name: "fields/arguments", clause: "values-cross-unchanged", twin: "value/list" }, cells),
]);
