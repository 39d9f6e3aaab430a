/** Faults that show only on a second use, after an interruption, or when two things are wrong at once. */
import { after, fault, without } from "../fault.ts";
import type { Fault } from "../patch.ts";

const HOST_FUNCTIONS = "runtime/host-functions.ts";
const LEGACY_FILES = "cli/legacy-files.ts";
const FINISHES = "const result = yield* toScript(runtime.dispatcher, hostCall(runtime, registered, args));";

export default [
  fault("arguments-run-with-no-call-left", "checks-precede-arguments", [
    HOST_FUNCTIONS,
    "{ Fuel: HOST_CALL.amount, HostCalls: 1n }",
    "{ Fuel: HOST_CALL.amount }",
  ]),
  fault(
    "unwound-frames-stay-charged",
    "heap-is-released",
    after(
      "runtime/runtime.ts",
      "    const caught = new ErrorValue(code, message, this.line);",
      "    this.heap.grow(HEAP_BYTES.frame * (this.callDepth - handler.callDepth));",
    ),
  ),
  fault("handler-left-by-a-jump-stays-charged", "heap-is-released", [
    "tree/evaluator.ts",
    "    runtime.leaveTry();",
    '    runtime.leaveTry(); if (flow === "continue") runtime.heap.grow(32);',
  ]),
  fault(
    "exit-leaves-its-handlers-charged",
    "heap-is-released",
    without("execution/execution.ts", "this.#runtime.leaveEveryTry();"),
  ),
  fault("commit-may-name-another-resource", "reservation-boundary", [
    "capabilities/call-context.ts",
    "(reserved[resource] ?? 0n)",
    "(reserved[resource] ?? used[resource] ?? 0n)",
  ]),
  fault("call-site-keeps-its-first-price", "host-cost-value-units", [
    HOST_FUNCTIONS,
    FINISHES,
    `const prices = ((runtime as any).prices ??= new Map());
  if (!prices.has(site)) prices.set(site, costOf(registered.descriptor.cost, args));
  const result = yield* toScript(runtime.dispatcher, { ...hostCall(runtime, registered, args), fuel: prices.get(site) });`,
  ]),
  fault("detached-call-pays-only-after-a-cancel", "sent-request-is-not-refunded", [
    "capabilities/open-call.ts",
    "if (this.detached) this.#ledger.spend(",
    "if (this.detached && this.#control.cancellation.cancelled) this.#ledger.spend(",
  ]),
  fault("slice-goes-on-after-a-pending-call", "slice-bounds-a-poll", [
    "execution/execution.ts",
    "fuel.beginSlice(maxFuel);",
    "fuel.beginSlice(((this as any).slice = this.#pendingCall ? (this as any).slice : maxFuel));",
  ]),
  fault("slot-passes-over-a-paused-execution", "admission-is-fifo", [
    "execution/scheduler.ts",
    "first(this.#queued)",
    "[...this.#queued].find(({ paused }) => !paused)",
  ]),
  fault("path-that-was-a-name-is-revealed", "audit-hides-paths", [
    "audit/service.ts",
    '      if (part.class === "Path") return',
    `      const names = ((this as any).names ??= new Set());
      if (part.class !== "Path") names.add(part.text);
      if (!names.has(part.text)) return`,
  ]),
  fault("module-loses-its-byte-order-mark", "graph-hash-covers-modules", [
    "link/linker.ts",
    "decodeUtf8(bytes);",
    'decodeUtf8(bytes)?.replace(/^\\ufeff/, "");',
  ]),
  fault("legacy-believes-pwd", "legacy-unrestricted-files", [
    LEGACY_FILES,
    "  const cwd = process.cwd();\n  const [everything",
    "  const cwd = process.env.PWD ?? process.cwd();\n  const [everything",
  ]),
  fault("last-slash-makes-another-root", "legacy-equal-roots", [
    LEGACY_FILES,
    "new Set(absolutes).size",
    'new Set(absolutes.map((path, index) => path + paths[index]?.endsWith("/"))).size',
  ]),
  fault("prompt-needs-the-stdout-grant", "safe-deny-stdout", [
    "cli/session.ts",
    "writeStdout(pending.length",
    'if (this.#request.capabilities?.contains("Stdout")) writeStdout(pending.length',
  ]),
  fault("legacy-prints-latin-1", "print-writes-utf8-lines", [
    "cli/legacy.ts",
    ".stdout(output)",
    '.stdout({ ...output, writeAll: (context, bytes) => output.writeAll(context, Buffer.from(String(bytes), "latin1")) })',
  ]),
] satisfies Fault[];
