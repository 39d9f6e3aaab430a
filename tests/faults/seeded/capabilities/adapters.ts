import { before, fault, without } from "../../fault.ts";
import {
  AUTHORIZE,
  catching,
  EXECUTION,
  FILES,
  FILES_WITH_FS,
  LINKER,
  onFailure,
  PROCESS,
  PROJECTION,
} from "./places.ts";

const ENVIRONMENT = "capabilities/environment.ts";
const OPEN_CALL = "capabilities/open-call.ts";
const READ_ENV = "done(snapshot.get(key))";
const SECONDS = "nanos / NANOS_PER_SECOND - (nanos % NANOS_PER_SECOND < 0n ? 1n : 0n)";
const EXIT_RANGE = "if (code < 0n || code > MAX_EXIT_CODE) throw errors.exitRange(code);";
const EXITED = 'throw new Halt({ kind: "Exited", code: Number(code) });';
const ADAPTER_CALL = "const answer = method(this.#context);";

export default [
  fault("empty-env-value-is-null", "env-reads-the-snapshot", [PROCESS, "return entry ?", "return entry?.value ?"]),
  fault("missing-key-is-empty-text", "missing-key-is-null", [
    PROCESS,
    "entry ? yield* allocator.copyOf(entry.value) : null",
    'yield* allocator.copyOf(entry?.value ?? "")',
  ]),
  fault("env-matches-a-prefix", "missing-key-is-null", [
    PROCESS,
    READ_ENV,
    "done(snapshot.get(key) ?? snapshot.entries().find((entry) => key.startsWith(entry.key)))",
  ]),
  fault("missing-key-falls-back-on-the-process", "process-env-is-never-read", [
    PROCESS,
    READ_ENV,
    "done(snapshot.get(key) ?? (process.env[key] && { value: process.env[key] }))",
  ]),
  fault("snapshot-is-only-an-allow-list", "process-env-is-never-read", [
    PROCESS,
    "allocator.copyOf(entry.value)",
    "allocator.copyOf(process.env[key] ?? entry.value)",
  ]),
  fault("nul-in-an-env-value-is-accepted", "environment-entries-are-validated", [
    ENVIRONMENT,
    'value.includes("\\0")',
    "false",
  ]),
  fault("repeated-env-key-wins", "environment-entries-are-validated", [ENVIRONMENT, "this.#entries.has(key)", "false"]),
  fault("env-key-limit-is-one-too-high", "environment-entries-are-validated", [ENVIRONMENT, "= 256;", "= 257;"]),
  fault(
    "protected-key-is-always-refused",
    "host-may-inject-a-protected-key",
    without(ENVIRONMENT, ' && classification !== "Secret"'),
  ),
  fault("args-fall-back-on-argv", "args-come-from-the-request", [
    EXECUTION,
    "request.arguments ?? []",
    "request.arguments ?? process.argv.slice(2)",
  ]),
  fault("now-rounds-up", "now-uses-only-the-clock", [PROCESS, SECONDS, "(nanos + 500_000_000n) / NANOS_PER_SECOND"]),
  fault("now-is-cached-for-the-run", "now-uses-only-the-clock", [PROCESS, SECONDS, `(runtime.time ??= ${SECONDS})`]),
  fault("now-wraps-at-32-bits", "now-uses-only-the-clock", [PROCESS, SECONDS, `BigInt.asIntN(32, ${SECONDS})`]),
  fault(
    "deadline-follows-the-script-clock",
    "script-clock-sets-no-deadline",
    before(
      PROCESS,
      `return ${SECONDS}`,
      'if (nanos - (runtime.began ??= nanos) > 30n * NANOS_PER_SECOND) throw new Halt({ kind: "DeadlineExceeded", deadline: 1n });',
    ),
  ),
  fault("empty-line-is-eof", "eof-is-null", [PROCESS, "return line === null ? null", "return !line ? null"]),
  fault("print-adds-no-second-newline", "print-writes-utf8-lines", [
    PROCESS,
    'line.add("\\n");',
    'if (!line.join().endsWith("\\n")) line.add("\\n");',
  ]),
  fault("failed-input-is-null", "adapter-failure-is-a-host-error", onFailure('if (name === "input") return null;')),
  fault("failed-print-is-ignored", "adapter-failure-is-a-host-error", onFailure('if (name === "print") return;')),
  ...Object.entries({ Host: "adapter-failure-is-a-host-error", Control: "adapter-control-is-terminal" }).map(
    ([kind, clause]) =>
      fault(`${kind.toLowerCase()}-error-of-a-flush-is-dropped`, clause, [
        PROCESS,
        "output.flush(context)",
        `{ try { return output.flush(context); } catch (error) { if (error.failure?.kind !== "${kind}") throw error; } }`,
      ]),
  ),
  fault("print-also-writes-to-the-real-stdout", "grant-reaches-its-adapter-alone", [
    PROCESS,
    "*perform(output, call) {",
    '*perform(output, call) { process.getBuiltinModule("node:fs").writeSync(1, line.join());',
  ]),
  fault("absent-file-is-sought-in-the-real-folder", "grant-reaches-its-adapter-alone", FILES_WITH_FS, [
    FILES,
    "(found) => found !== null",
    "(found) => found !== null || fs.existsSync(call.str(0).text)",
  ]),
  fault("core-obeys-the-old-allow-list", "core-ignores-the-old-variables", [
    PROCESS,
    READ_ENV,
    "done((process.env.TSUMUGI_ENV_ALLOW || key).split(',').includes(key) ? snapshot.get(key) : undefined)",
  ]),
  fault("core-obeys-the-old-sandbox", "core-ignores-the-old-variables", [
    AUTHORIZE,
    "if (!root) return",
    "if (!root || process.env.TSUMUGI_SANDBOX) return",
  ]),
  fault("old-sandbox-enters-the-set-id", "old-variables-keep-set-id", [
    "capabilities/set-id.ts",
    "  return digest.hex();",
    "  if (process.env.TSUMUGI_SANDBOX) digest.text(process.env.TSUMUGI_SANDBOX);\n  return digest.hex();",
  ]),
  fault("argument-count-wraps-at-a-byte", "arity-is-checked", [
    "runtime/host-functions.ts",
    "registered.arity, site.argumentCount)",
    "registered.arity, site.argumentCount % 256)",
  ]),
  fault("failed-write-is-true", "file-failure-is-not-success", onFailure('if (name === "append_file") return true;')),
  fault(
    "file-failure-reads-as-a-denial",
    "file-failure-is-not-success",
    onFailure('if (name === "remove") throw errors.sandbox(name);'),
  ),
  fault("control-from-stdin-is-a-host-error", "adapter-control-is-terminal", [
    OPEN_CALL,
    "throw stop ? new Halt(stop) : error;",
    "throw stop && !this.#terms.readsInput ? new Halt(stop) : error;",
  ]),
  fault("adapter-deadline-reads-as-cancelled", "adapter-control-is-terminal", [
    OPEN_CALL,
    "new Halt(stop)",
    'new Halt(stop.kind === "DeadlineExceeded" ? { kind: "Cancelled" } : stop)',
  ]),
  fault("host-error-names-no-operation", "host-error-wording", [
    PROJECTION,
    "errors.host(name,",
    'errors.host("adapter",',
  ]),
  fault(
    "failed-resolver-gives-an-empty-module",
    "link-failure-is-terminal",
    before(
      LINKER,
      'if (result.status === "failed") throw',
      'if (result.status === "failed") return { id: specifier, bytes: Buffer.alloc(0) };',
    ),
  ),
  fault("call-context-has-a-fixed-id", "call-context-names-the-execution", [
    "capabilities/call-context.ts",
    "this.executionId = executionId;",
    "this.executionId = 1n;",
  ]),
  fault(
    "exit-ends-the-process",
    "exit-is-an-outcome",
    before(PROCESS, EXITED, "if (code === 255n) process.exit(255);"),
  ),
  fault(
    "exit-0-is-completed",
    "exit-is-an-outcome",
    before(PROCESS, EXITED, 'if (code === 0n) throw new Halt({ kind: "Completed" });'),
  ),
  ...(["tree", "vm"] as const).flatMap((backend) => [
    fault(
      `exit-is-caught-on-${backend}`,
      "exit-is-not-catchable",
      catching(backend, 'error.outcome?.kind === "Exited"'),
    ),
    fault(`panic-is-caught-on-${backend}`, "callback-panic-is-terminal", catching(backend, "error instanceof Error")),
  ]),
  fault("exit-256-is-accepted", "exit-code-is-checked", [PROCESS, "code > MAX_EXIT_CODE", "code > MAX_EXIT_CODE + 1n"]),
  fault("exit-code-is-cut-to-32-bits", "exit-code-is-checked", [
    PROCESS,
    EXIT_RANGE,
    EXIT_RANGE.replace("code > MAX", "BigInt.asIntN(32, code) > MAX"),
  ]),
  fault(
    "smallest-int-over-minus-one-aborts",
    "no-script-ends-the-host",
    before(
      "runtime/operators.ts",
      "if (right === 0n) throw",
      "if (right === -1n && left === -(2n ** 63n)) process.abort();",
    ),
  ),
  fault("resolver-panic-unwinds-into-the-host", "adapter-panic-is-contained", [
    "link/link-now.ts",
    "const outcome = outcomeOfThrown(thrown);",
    "if (!(thrown instanceof Halt)) throw thrown;\nconst outcome = outcomeOfThrown(thrown);",
  ]),
  fault("adapter-panic-is-a-host-error", "adapter-panic-is-contained", [
    OPEN_CALL,
    ADAPTER_CALL,
    `let answer; try { answer = method(this.#context); } catch (error) {
      throw error instanceof AdapterError || !this.#terms.readsInput ? error : AdapterError.host("panic", "panic"); }`,
  ]),
];
