import { fault } from "../../fault.ts";
import type { Fault } from "../../patch.ts";

/** The command runs its scripts with other limits than the defaults. */
function withLimits(name: string, clause: string, limits: string): Fault {
  return fault(name, clause, ["cli/budget.ts", "const limits: Amounts = {};", `const limits = { ${limits} };`]);
}

const LOTS = "10n ** 9n";

export default [
  withLimits("cli-fuel-ten-times", "cli-default-fuel", "Fuel: 10_000_000n"),
  withLimits("cli-fuel-a-tenth", "cli-default-fuel", "Fuel: 100_000n"),
  withLimits(
    "cli-legacy-fuel-unlimited",
    "cli-default-fuel",
    `...(process.argv.includes("legacy") && { Fuel: ${LOTS} })`,
  ),
  withLimits("cli-host-calls-unlimited", "cli-default-host-calls", `HostCalls: ${LOTS}`),
  withLimits("cli-strings-unlimited", "cli-default-memory", `SingleStringBytes: ${LOTS}`),
  withLimits("cli-input-unlimited", "cli-default-input", `InputBytes: ${LOTS}`),
  withLimits("cli-output-unlimited", "cli-default-output", `OutputBytes: ${LOTS}, HostRequestBytes: ${LOTS}`),
  withLimits("cli-writes-unlimited", "cli-default-file-bytes", `HostRequestBytes: ${LOTS}`),
  withLimits("cli-reads-unlimited", "cli-default-file-bytes", `HostResponseBytes: ${LOTS}`),
  fault("cli-input-reads-the-whole-line", "input-read-is-bounded", [
    "cli/adapters.ts",
    "stdin.line(maxBytes + CRLF_BYTES)",
    "stdin.line(Infinity)",
  ]),
  {
    ...fault("cli-file-is-read-whole", "file-read-is-bounded", [
      "os/file.ts",
      "if (size > maxBytes) throw",
      "if (size > maxBytes && readSync(this.#descriptor, Buffer.alloc(size))) throw",
    ]),
    surface: "cli",
  },
  fault("cli-module-is-read-whole", "source-read-is-bounded", [
    "cli/resolver.ts",
    "readToEnd(context, MAX_SOURCE_BYTES)",
    "readToEnd(context, 2 ** 30)",
  ]),
  fault("cli-module-id-lacks-its-root", "module-id-is-identity", [
    "cli/resolver.ts",
    "id: specifier,",
    'id: target.path.join("/"),',
  ]),
  fault("cli-module-id-is-new-each-time", "module-id-is-identity", [
    "cli/resolver.ts",
    "id: specifier,",
    "id: specifier + process.hrtime.bigint(),",
  ]),
  fault("cli-failed-stdin-is-the-end-of-input", "adapter-failure-is-a-host-error", [
    "cli/streams.ts",
    'code === "EOF"',
    'code === "EOF" || code === "EISDIR" || code === "EIO"',
  ]),
  fault("cli-failed-stdout-is-ignored", "adapter-failure-is-a-host-error", [
    "cli/adapters.ts",
    "sanitized(() => writeStdout(bytes))",
    "{ try { writeStdout(bytes); } catch {} }",
  ]),
  fault("cli-failed-stdout-panics", "adapter-failure-is-a-host-error", [
    "cli/adapters.ts",
    "sanitized(() => writeStdout(bytes))",
    "writeStdout(bytes)",
  ]),
  fault("cli-script-cut-at-the-limit", "cli-default-source", [
    "cli/source.ts",
    "new Reader(descriptor).rest(MAX_SOURCE_BYTES + 1)",
    "new Reader(descriptor).rest(MAX_SOURCE_BYTES)",
  ]),
  fault("cli-budget-variable-does-not-warn", "cli-budget-variables", [
    "cli/budget.ts",
    "    report(",
    '    if (resource === "Fuel") report(',
  ]),
] satisfies Fault[];
