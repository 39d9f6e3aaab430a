/** Faults that need one thing to follow another: two failures, a wait within a poll, or a second read. */
import { after, before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const TRANSACTION = "execution/transaction.ts";
const JOURNAL = "audit/journal.ts";
const DIRECTORY = "os/directory.ts";
const ROLLBACK = "rollback-forgets-what-was-read";

export default [
  fault(
    "failed-transaction-gives-its-number-back",
    ROLLBACK,
    before(TRANSACTION, "    // What is left over is module markers", "    this.#state.transactions--;"),
  ),
  fault("unheld-cell-is-not-restored", ROLLBACK, [
    TRANSACTION,
    "      cell.value = old;",
    "      if (cell.references > 0) cell.value = old;",
  ]),
  fault("rollback-unloads-what-was-loaded-before", ROLLBACK, [
    TRANSACTION,
    "if (this.#state.loadedModules.has(id)) return false;",
    "if (this.#state.loadedModules.has(id)) return !this.#newModules.push(id);",
  ]),
  fault(
    "hand-over-to-the-sink-renews-the-slice",
    "slice-bounds-a-poll",
    before("execution/execution.ts", "      fuel.interrupted = false;", "      fuel.beginSlice(maxFuel);"),
  ),
  fault("sink-is-asked-once-for-each-wait", "audit-checks-acknowledgements", [
    JOURNAL,
    "while (!this.#ticket &&",
    "if (!this.#ticket &&",
  ]),
  fault(
    "sink-that-failed-once-is-never-awaited",
    "audit-fails-closed",
    after(JOURNAL, "    this.#sinkIsBroken = true;", "    (this.#service as any).failedBefore = true;"),
    after(JOURNAL, "    this.#waker = waker;", "    this.#sinkIsBroken = (service as any).failedBefore ?? false;"),
  ),
  fault(
    "audit-failure-refunds-what-was-printed",
    "audit-fails-closed",
    after(
      "execution/execution.ts",
      "    if (!cause) return outcome;",
      "    this.#meters.ledger.accounts.OutputBytes.used = 0n;",
    ),
  ),
  fault("known-module-is-read-without-a-limit", "source-read-is-bounded", [
    "link/read-module.ts",
    "readUpTo(open, BigInt(known.bytes))",
    "readUpTo(open, 1n << 60n)",
  ]),
  fault("known-module-is-read-in-one-piece", "module-id-is-identity", [
    "link/read-module.ts",
    "smallest(MAX_CHUNK_BYTES, room",
    "smallest(onChunk ? MAX_CHUNK_BYTES : room + 1n, room",
  ]),
  fault("pop-of-an-empty-list-frees-a-slot", "heap-is-released", [
    "builtins/collections.ts",
    "  if (last === undefined) throw errors.emptyPop();",
    "  if (last === undefined) heap.shrink(HEAP_BYTES.slot);\n  if (last === undefined) throw errors.emptyPop();",
  ]),
  fault("call-site-remembers-its-grant", "checks-precede-arguments", [
    "runtime/host-functions.ts",
    "  if (denied) yield*",
    "  if (!denied) (site as any).granted = true;\n  if (!(site as any).granted) yield*",
  ]),
  fault("deny-all-keeps-the-last-folder-open", "each-use-sees-the-tree-as-it-is", [
    DIRECTORY,
    "    return within(this.#root, path, finalLink, use);",
    `    const [self, key] = [this as any, path.slice(0, -1).join("/")];
    if (self.last?.key === key) return within(self.last.root, path.slice(-1), finalLink, use);
    return within(this.#root, path, finalLink, (found) => {
      if (self.last) closeSync(self.last.root.descriptor);
      const descriptor = this.symlinkPolicy === "DenyAll" && openSync(found.path.replace(/[^/]*$/, ""), O_RDONLY);
      self.last = descriptor ? { key, root: { ...this.#root, descriptor } } : undefined;
      return use(found);
    });`,
  ]),
] satisfies Fault[];
