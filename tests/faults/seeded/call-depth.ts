/** A depth that takes in too much, is checked too late, or is not put back on some way out of a call. */
import { before, fault } from "../fault.ts";
import type { Edit } from "../patch.ts";
import { runtime } from "./budgets/parts.ts";

const USER_FUNCTIONS = "runtime/user-functions.ts";
const COUNTS_EXTRA: Edit = [USER_FUNCTIONS, "runtime.callDepth >=", "runtime.callDepth + (runtime.extra ?? 0) >="];
const ONE_MORE = "runtime.extra = (runtime.extra ?? 0) + 1;";

export default [
  fault(
    "builtin-needs-room-for-a-frame",
    "call-depth-is-128",
    before("builtins/callbacks.ts", "  for (const item of call.list(0).items) {", "checkCallDepth(call.runtime);"),
    ["builtins/callbacks.ts", "import { callBack }", "import { callBack, checkCallDepth }"],
  ),
  fault(
    "host-function-needs-room-for-a-frame",
    "call-depth-is-128",
    before(
      "runtime/calls.ts",
      '  if (callee.origin === "host") return prepareHostFunction',
      'if (callee.origin === "host") checkCallDepth(runtime);',
    ),
  ),
  fault("failed-callback-keeps-its-depth", "call-depth-is-128", COUNTS_EXTRA, [
    USER_FUNCTIONS,
    "  yield* invoke(runtime, 1);",
    `try { yield* invoke(runtime, 1); } catch (error) { ${ONE_MORE} throw error; }`,
  ]),
  fault(
    "call-of-the-wrong-arity-keeps-its-depth",
    "call-depth-is-128",
    COUNTS_EXTRA,
    before("runtime/calls.ts", "  checkArity(callee.name,", `if (length !== site.argumentCount) ${ONE_MORE}`),
  ),
  fault(
    "trace-is-cut-at-32-frames",
    "call-depth-is-128",
    runtime("line: this.line, trace }", "line: this.line, trace: trace.slice(0, 32) }"),
  ),
  fault(
    "import-count-outranks-the-depth",
    "import-depth-limit",
    before(
      "link/linker.ts",
      "      if (this.#chain.length >= MAX_IMPORT_DEPTH)",
      "this.#meters.ledger.ensure({ SourceCount: 1n, ImportCount: 1n });",
    ),
  ),
];
