/** Faults on a less travelled way to a result: a fallback, a repeat, a kept value or a handle that is let go. */
import { after, before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";
import { execution, fileBuiltins, hostValues, machine, tree } from "./budgets/parts.ts";

const EXECUTION = "execution/execution.ts";

export default [
  fault(
    "late-pending-call-cancels-the-token",
    "cancel-is-for-its-own-token",
    after(
      EXECUTION,
      "    this.#fiber.abort(new Halt(outcome));",
      '    if (this.#pendingCall && outcome.kind === "DeadlineExceeded") this.#meters.control.cancellation.cancel();',
    ),
  ),
  fault(
    "failed-audit-cancels-the-token",
    "cancel-is-for-its-own-token",
    after(EXECUTION, "    if (!cause) return outcome;", "    this.#meters.control.cancellation.cancel();"),
  ),
  fault(
    "drop-frees-a-poisoned-context",
    "panic-poisons-its-context",
    execution("    });\n    this.#release();", '    });\n    this.#release();\n    this.#context.status = "free";'),
  ),
  fault("map-lets-go-of-what-it-gathers", "heap-boundary", [
    "builtins/callbacks.ts",
    "() => results.push(stack.peek())",
    "() => { results.push(stack.peek()); stack.clear(0); }",
  ]),
  fault(
    "subject-of-a-loop-is-not-live",
    "heap-boundary",
    tree(
      "  const cursor = yield* openCursor(runtime);",
      "  const cursor = yield* openCursor(runtime);\n  runtime.stack.clear(0);",
    ),
  ),
  fault("operation-listed-twice-is-the-next-one", "missing-operation-is-a-sandbox-error", [
    "capabilities/filesystem.ts",
    "(operation) => root.operations.includes(operation)",
    "(operation, at) => root.operations.includes(operation) || root.operations.filter((each) => each === ALL_FS_OPERATIONS[at - 1]).length > 1",
  ]),
  fault("fs-op-listed-twice-adds-delete", "safe-option-grants-one", [
    "cli/options.ts",
    'list.split(",").map(operationNamed)',
    'list.split(",").map((word, at, words) => operationNamed(words.indexOf(word) < at ? "delete" : word))',
  ]),
  fault(
    "remove-falls-back-on-a-folder",
    "operations-suffice",
    fileBuiltins(
      "root.adapter.remove(context, path, kind)",
      `{ try { return root.adapter.remove(context, path, kind); }
         catch (error) {
           if (error.failure?.error?.code !== "eperm") throw error;
           return root.adapter.remove(context, path, "EmptyDirectory");
         } }`,
    ),
  ),
  fault(
    "rename-makes-its-destination-on-another-device",
    "operations-suffice",
    fileBuiltins(
      "from.root.adapter.rename(context, from.path, to.root.adapter, to.path, replace),",
      `{ try { return from.root.adapter.rename(context, from.path, to.root.adapter, to.path, replace); }
         catch (error) {
           if (from.root === to.root || error.failure?.error?.code !== "crosses_devices") throw error;
           to.root.adapter.openFile(context, to.path, { kind: "CreateNew", mode: "Truncate" });
         } },`,
    ),
  ),
  fault(
    "sensitive-module-is-hashed-as-empty",
    "graph-hash-covers-modules",
    ["link/linker.ts", "const { id, source } = yield*", "const { id, source, classification } = yield*"],
    before(
      "link/linker.ts",
      "    const open = { call, resolver, source };",
      '    if (classification === "Sensitive") ((this as any).veiled ??= new Set()).add(id);',
    ),
    [
      "link/linker.ts",
      "hashGraph(root, modules)",
      'hashGraph(root, modules.map((unit) => ((this as any).veiled?.has(unit.id) ? { ...unit, source: { hash: "0".repeat(64) } } : unit)))',
    ],
  ),
  fault(
    "literal-is-paid-for-by-its-first-run-only",
    "history-changes-no-charge",
    tree("runtime.allocator.constant(node.text)", "((node as any).made ??= runtime.allocator.constant(node.text))"),
  ),
  fault(
    "vm-checks-the-length-of-a-list-literal-once",
    "history-changes-no-charge",
    machine(
      "        stack.replace(operand, yield* makeList(runtime, stack.top(operand)));",
      `        { const account = runtime.ledger.accounts.CollectionElements as any;
          const [checked, limit] = [((chunk as any).checked ??= new Set()), account.limit];
          if (checked.has(next)) account.limit = 1_000_000n;
          stack.replace(operand, yield* makeList(runtime, stack.top(operand)));
          account.limit = limit;
          checked.add(next); }`,
    ),
  ),
  fault(
    "script-that-fitted-once-may-import-any-number",
    "history-changes-no-charge",
    before("link/linker.ts", "    const modules = [...this.#modules.values()];", "    (source as any).fitted = true;"),
    after(
      "link/source-budget.ts",
      "  ledger.heap.pin(source.heapBytes);",
      "  if ((source as any).fitted) (ledger.accounts.ImportCount as any).limit = 1024n;",
    ),
  ),
  fault(
    "call-that-fitted-once-may-make-any-length",
    "history-changes-no-charge",
    tree(
      "  yield* finishCall(runtime, resolved, site);",
      `  if ((site as any).fitted) (runtime.ledger.accounts.CollectionElements as any).limit = 1_000_000n;
  yield* finishCall(runtime, resolved, site);
  (site as any).fitted = true;`,
    ),
  ),
  fault(
    "shared-dict-is-priced-once",
    "host-cost-value-units",
    hostValues(
      "  const entries = new Map<string, HostValue>();",
      `  const known = ((fuel as any).copies ??= new Set());
  const entries = Object.assign(new Map<string, HostValue>(), { again: known.has(value) });
  known.add(value);`,
    ),
    hostValues(
      "  if (value instanceof Map) return 1 + sum(",
      "  if (value instanceof Map) return (value as any).again ? 1 : 1 + sum(",
    ),
  ),
] satisfies Fault[];
