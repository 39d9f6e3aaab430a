import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";
import { calls, compiler, dispatcher, fuel, TRACK_BUILTIN, tree, within } from "./parts.ts";

/** Under `condition`, bulk work of that sort costs 1 at any size. */
const flatRate = (reason: string, condition: string): Edit =>
  fuel(
    "    this.#ledger.require(this.#account, total);",
    `    if (reason === "${reason}" && ${condition} && total > 1n) total = 1n;\n    this.#ledger.require(this.#account, total);`,
  );

const BY_ELEMENT = "range reverse slice contains join to_str keys values split print list_dir read_lines".split(" ");
const BY_BYTE =
  "upper lower trim reverse replace split contains join starts_with ends_with path_join format_time print input read_file read_lines write_file append_file".split(
    " ",
  );

export default [
  ...BY_ELEMENT.map((name) =>
    fault(
      `${name}-costs-the-same-for-any-list`,
      "fuel-bulk-elements",
      ...TRACK_BUILTIN,
      flatRate("BulkElements", within(name)),
    ),
  ),
  ...BY_BYTE.map((name) =>
    fault(
      `${name}-costs-the-same-for-any-text`,
      "fuel-bulk-text",
      ...TRACK_BUILTIN,
      flatRate("BulkBytes", within(name)),
    ),
  ),
  fault(
    "sort-costs-the-same-for-any-list",
    "fuel-bulk-elements",
    ...TRACK_BUILTIN,
    fuel(
      "    this.#ledger.require(this.#account, total);",
      `    if (${within("sort")}) return;\n    this.#ledger.require(this.#account, total);`,
    ),
  ),
  fault("comparing-lists-is-free", "fuel-bulk-elements", [
    "values/equality.ts",
    "yield* fuel.elements(left.length);\n      for (const [index",
    "for (const [index",
  ]),
  fault("comparing-strings-is-free", "fuel-bulk-text", ["values/equality.ts", "yield* fuel.text(left.bytes);", ""]),
  fault("host-arguments-are-copied-free", "fuel-bulk-elements", [
    "values/host-values.ts",
    "yield* fuel.elements(value.length);",
    "",
  ]),
  fault("tree-statements-are-free", "fuel-statements", tree("while (!fuel.burn(STATEMENT)) yield fuel.signal;", "")),
  fault("vm-operations-are-free", "fuel-statements", compiler("    this.#burn(OPERATION, node);\n", "")),
  fault(
    "tree-for-is-free",
    "fuel-loops",
    tree(
      "while (!fuel.burn(ITERATION)) yield fuel.signal;\n    const flow = yield* executeBlock(runtime, body, variable)",
      "const flow = yield* executeBlock(runtime, body, variable)",
    ),
  ),
  fault(
    "vm-while-is-free",
    "fuel-loops",
    compiler("this.#burn(ITERATION, node);", "if (variable) this.#burn(ITERATION, node);"),
  ),
  fault(
    "lambda-calls-are-free",
    "fuel-calls",
    calls(
      "while (!runtime.fuel.burn(INVOCATION))",
      "while (callee.code.definition.name !== null && !runtime.fuel.burn(INVOCATION))",
    ),
  ),
  ...["map", "filter", "each"].map((name) =>
    fault(`${name}-callbacks-are-free`, "fuel-callbacks", [
      "runtime/user-functions.ts",
      "while (!runtime.fuel.burn(INVOCATION))",
      `while (builtin !== "${name}" && !runtime.fuel.burn(INVOCATION))`,
    ]),
  ),
  ...["len", "push", "args"].map((name) =>
    fault(
      `calling-${name}-is-free`,
      "fuel-builtins",
      calls("while (!fuel.burn(INVOCATION))", `while (builtin.name !== "${name}" && !fuel.burn(INVOCATION))`),
    ),
  ),
  ...["now", "print", "file_size"].map((name) =>
    fault(
      `${name}-pays-no-host-fuel`,
      "fuel-host-calls",
      dispatcher("const fuel = HOST_CALL.amount +", `const fuel = (call.name === "${name}" ? 0n : HOST_CALL.amount) +`),
    ),
  ),
  fault(
    "denied-call-pays-no-fuel",
    "fuel-host-calls",
    dispatcher("const fuel = HOST_CALL.amount +", "const fuel = (granted ? HOST_CALL.amount : 0n) +"),
  ),
  fault("catching-refills-the-fuel", "fuel-ends-endless-work", [
    "runtime/runtime.ts",
    "    this.unwind(handler);",
    "    this.unwind(handler);\n    if ((this.refills = (this.refills ?? 0) + 1) < 2000) this.ledger.accounts.Fuel.used = 0n;\n    else throw new Error(message);",
  ]),
] satisfies Fault[];
