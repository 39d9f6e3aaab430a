import type { Fault } from "../../patch.ts";

/** The command runs its scripts with other limits than the defaults. */
function withLimits(name: string, requirement: string, clause: string, limits: string): Fault {
  return {
    name: `cli-${name}`,
    requirements: [requirement],
    clauses: [clause],
    edits: [["cli/budget.ts", "const limits: Amounts = {};", `const limits: Amounts = { ${limits} };`]],
  };
}

const LOTS = "10n ** 9n";

export default [
  withLimits("fuel-ten-times", "TM-AT-05", "cli-default-fuel", "Fuel: 10_000_000n"),
  withLimits("fuel-a-tenth", "TM-AT-05", "cli-default-fuel", "Fuel: 100_000n"),
  withLimits(
    "legacy-fuel-unlimited",
    "TM-AT-05",
    "cli-default-fuel",
    `...(process.argv.includes("legacy") && { Fuel: ${LOTS} })`,
  ),
  withLimits("host-calls-unlimited", "TM-AT-05", "cli-default-host-calls", `HostCalls: ${LOTS}`),
  withLimits("strings-unlimited", "TM-AT-06", "cli-default-memory", `SingleStringBytes: ${LOTS}`),
  withLimits("input-unlimited", "CAP-AT-07", "cli-default-input", `InputBytes: ${LOTS}`),
  withLimits("output-unlimited", "CAP-AT-08", "cli-default-output", `OutputBytes: ${LOTS}, HostRequestBytes: ${LOTS}`),
  withLimits("writes-unlimited", "CAP-AT-15", "cli-default-file-bytes", `HostRequestBytes: ${LOTS}`),
  withLimits("reads-unlimited", "CAP-AT-15", "cli-default-file-bytes", `HostResponseBytes: ${LOTS}`),
  {
    name: "cli-script-cut-at-the-limit",
    requirements: ["CAP-AT-17"],
    clauses: ["cli-default-source"],
    edits: [
      [
        "cli/source.ts",
        "new Reader(descriptor).rest(MAX_SOURCE_BYTES + 1)",
        "new Reader(descriptor).rest(MAX_SOURCE_BYTES)",
      ],
    ],
  },
  {
    name: "cli-budget-variable-does-not-warn",
    requirements: ["TM-AT-05"],
    clauses: ["cli-budget-variables"],
    edits: [["cli/budget.ts", "    report(", '    if (resource === "Fuel") report(']],
  },
] satisfies Fault[];
