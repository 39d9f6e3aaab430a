/** Shorthand for the faults and variants of budgets and control. */
import type { Edit } from "../../patch.ts";

const inFile =
  (file: string) =>
  (find: string, replace: string): Edit => [`${file}.ts`, find, replace];

export const allocator = inFile("budgets/allocator");
export const control = inFile("budgets/control");
export const fuel = inFile("budgets/fuel");
export const heap = inFile("budgets/heap");
export const ledger = inFile("budgets/ledger");
export const resources = inFile("budgets/resources");
export const token = inFile("budgets/cancellation");
export const callContext = inFile("capabilities/call-context");
export const dispatcher = inFile("capabilities/dispatcher");
export const openCall = inFile("capabilities/open-call");
export const collectionBuiltins = inFile("builtins/collections");
export const fileBuiltins = inFile("builtins/files");
export const processBuiltins = inFile("builtins/process");
export const textBuiltins = inFile("builtins/text");
export const execution = inFile("execution/execution");
export const request = inFile("execution/request");
export const scheduler = inFile("execution/scheduler");
export const ticket = inFile("execution/ticket");
export const transaction = inFile("execution/transaction");
export const readModule = inFile("link/read-module");
export const sourceBudget = inFile("link/source-budget");
export const calls = inFile("runtime/calls");
export const collections = inFile("runtime/collections");
export const hostFunctions = inFile("runtime/host-functions");
export const hostValues = inFile("values/host-values");
export const runtime = inFile("runtime/runtime");
export const tree = inFile("tree/evaluator");
export const machine = inFile("vm/machine");
export const compiler = inFile("vm/compiler");
export const engine = inFile("engine");
export const bridge = inFile("adapter/bridge");

/** An expression that is true while the engine is inside that builtin. It needs `TRACK_BUILTIN`. */
export const within = (builtin: string): string => `globalThis.runningBuiltin === "${builtin}"`;

export const TRACK_BUILTIN: Edit[] = [
  calls("  const step = builtin.run(", "  globalThis.runningBuiltin = builtin.name;\n  const step = builtin.run("),
  calls(
    "  stack.replace(stack.height - base, result);",
    "  globalThis.runningBuiltin = undefined;\n  stack.replace(stack.height - base, result);",
  ),
  execution("    this.#context = context;", "    globalThis.runningBuiltin = undefined;\n    this.#context = context;"),
];

/** Changes the test that an amount fits, which has `total` and `account` in scope. */
export const fitsUnless = (condition: string): Edit =>
  ledger("if (total > account.limit) this.exceed(", `if (${condition}) this.exceed(`);
