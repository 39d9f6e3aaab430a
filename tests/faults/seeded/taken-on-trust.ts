/** A line, a size or an order that is taken as it is found, where it had to be worked out. */
import { fault } from "../fault.ts";

export default [
  fault("caught-error-has-the-callers-line", "backends-follow-the-language", [
    "runtime/runtime.ts",
    "    const caught = new ErrorValue(code, message, this.line);\n    this.unwind(handler);",
    "    this.unwind(handler);\n    const caught = new ErrorValue(code, message, this.line);",
  ]),
  fault("clearing-keeps-the-heap-count", "heap-is-released", [
    "execution/context.ts",
    "    this.state = new LanguageState();",
    "for (const table of [this.state.globals, this.state.loadedModules, this.state.moduleHashes]) table.clear();",
  ]),
  fault("new-entry-is-admitted-without-its-key", "heap-boundary", [
    "runtime/collections.ts",
    "dict.length + 1, dictEntryBytes(key))",
    'dict.length + 1, dictEntryBytes(""))',
  ]),
  fault(
    "host-dict-keeps-the-hosts-order",
    "host-dict-is-in-key-order",
    [
      "values/value.ts",
      "    for (const [key, value] of entries) this.set(key, value);\n  }",
      "for (const [key, value] of entries) this.set(key, value);\n}\nasFilled() { this.#sortedKeys = [...this.#entries.keys()]; return this; }",
    ],
    ["values/host-values.ts", "[key, fromHostValue(item, line)]));", "[key, fromHostValue(item, line)])).asFilled();"],
  ),
];
