/** What TM leaves open about nesting, imports in blocks and a script that makes the engine fail. */
import { before } from "../fault.ts";
import type { Patch } from "../patch.ts";

export default [
  {
    name: "drop-cancels-the-token",
    edits: [
      [
        "execution/execution.ts",
        'if (!this.#outcome) this.#stop(new Halt({ kind: "Cancelled" }));',
        `this.#meters.control.cancellation.cancel();
        if (!this.#outcome) this.#stop(new Halt({ kind: "Cancelled" }));`,
      ],
    ],
  },
  {
    name: "imports-in-blocks-are-linked",
    edits: [
      [
        "language/parser.ts",
        'if (!this.#scope.atTopLevel) throw this.#fault("import',
        'if (false) throw this.#fault("import',
      ],
    ],
  },
  {
    name: "host-functions-see-no-execution-id",
    edits: [
      ["adapter/bridge.ts", "const shown = context && {", 'const shown = method !== "function.call" && context && {'],
    ],
  },
  {
    // As Rust does: the hook reports a panic, and then the engine catches it.
    name: "smallest-int-over-minus-one-panics",
    edits: [
      [
        "os/panic-hook.ts",
        "",
        `export const reportPanic = () =>
          process.stderr.write("thread 'main' panicked at src/eval.rs:1:1:\\nattempt to divide with overflow\\n");`,
      ],
      before(
        "runtime/operators.ts",
        "  if (right === 0n) throw",
        `if (right === -1n && left === -(2n ** 63n)) {
          reportPanic();
          throw new Error("overflow");
        }`,
      ),
      before(
        "runtime/operators.ts",
        'import type { Task } from "../execution/task.ts";',
        'import { reportPanic } from "../os/panic-hook.ts";',
      ),
    ],
  },
  {
    name: "comparing-recurses",
    edits: [
      [
        "values/equality.ts",
        "pairs.push([item, right.items[index] as Value]);",
        "if (!(yield* equal(fuel, item, right.items[index]))) return false;",
      ],
    ],
  },
] satisfies Patch[];
