/** An operation that one --fs-op lists again is a usage error, or counts once. It never becomes another. */
import { callOf, DISK_CALLS, type DiskCall } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

/** Write and List enable nothing alone, so two lists have their partners. */
const LISTS: string[][] = [
  ...CLI_OPERATIONS.map((operation) => [operation, operation]),
  ["write", "create", "write"],
  ["list", "metadata", "list"],
  ["read", "read", "create"],
  ["read", "read", "read"],
];

/** Each builtin has a path of its own with nothing there, so only a denial matters, and any other failure is let by. */
function probe(builtin: DiskCall, mount: string): string {
  const report = block('if e["type"] == "sandbox"', `print("${mount} denies ${builtin.name}")`);
  return attempt(callOf(builtin, `@${mount}/${builtin.name}`), report);
}

const MOUNTS = LISTS.map((list) => ({ name: list.join("-"), list }));

const denials = MOUNTS.flatMap(({ name, list }) =>
  DISK_CALLS.filter(({ needs }) => !needs.every((operation) => list.includes(operation))).map(
    (builtin) => `${name} denies ${builtin.name}\n`,
  ),
);

export default cases(
  "CAP-AT-23",
  onCli([
    {
      name: "options/operation-repeated",
      clause: "safe-option-grants-one",
      twin: "grants/files",
      backends: "none",
      testsOptions: true,
      options: MOUNTS.flatMap(({ name, list }) => mountOptions(name, name, list)),
      files: Object.fromEntries(MOUNTS.map(({ name }) => [name, { dir: true as const }])),
      script: lines(...MOUNTS.flatMap(({ name }) => DISK_CALLS.map((builtin) => probe(builtin, name)))),
      expect: [{ stdout: denials.join("") }, { exit: "error", stdout: "" }],
    },
  ]),
);
