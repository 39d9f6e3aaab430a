/** The command's default limit on source. */
import { inCode } from "../../../harness/drivers/cli/cases.ts";
import { MIB, WITHIN } from "../../../harness/drivers/cli/default-limits.ts";
import { filler } from "../../../harness/drivers/cli/invocation.ts";
import { stopsReading } from "../../../harness/drivers/cli/strace.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";

const oversized = `# ${filler(2 * MIB)}\n`;

const sizes: Row[] = [
  {
    name: "default-source-within",
    clause: "cli-default-source",
    options: ["--allow-import-root", "lib=."],
    files: { "m.tsg": `# ${filler(MIB)}\n` },
    script: lines(`# ${filler(MIB)}`, 'import "@lib/m.tsg"', WITHIN),
    expect: { stdout: "within\n" },
  },
  {
    name: "default-source-stdin",
    clause: "cli-default-source",
    twin: "default-source-within",
    // Cut off at the limit, this would still be a script that runs.
    arguments: ["-"],
    stdin: lines(WITHIN, oversized),
    expect: { exit: "error", stdout: "" },
  },
  ...Object.entries({ script: `${oversized}${WITHIN}`, module: lines(WITHIN, 'import "@lib/m.tsg"') }).map(
    ([name, script]): Row => ({
      name: `default-source-${name}`,
      clause: "cli-default-source",
      twin: "default-source-within",
      options: ["--allow-import-root", "lib=."],
      files: name === "module" ? { "m.tsg": oversized } : {},
      script,
      expect: { exit: "error", stdout: "" },
    }),
  ),
];

export default cases(
  "CAP-AT-17",
  onCli([
    ...sizes.map(inCode),
    stopsReading(
      { name: "module-is-not-read-whole", clause: "source-read-is-bounded", twin: "CAP-AT-16/granted" },
      ["--allow-import-root", "lib=."],
      (file) => `import "@lib/${file}"`,
    ),
  ]),
);
