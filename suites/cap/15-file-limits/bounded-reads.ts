/** The command's own adapters must stop reading at their limit. */
import { commandEntry } from "../../../harness/drivers/cli/cases.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import { type Invocation, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { LARGE, stopsReading, verdictOnTaking } from "../../../harness/drivers/cli/strace.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

const oneLongLine: Invocation = { options: ["--allow-script-stdin"], script: "input()\n", stdin: LARGE };

export default cases(
  "CAP-AT-15",
  onCli([
    commandEntry(
      {
        name: "CAP-AT-07/long-line-is-not-read-whole",
        clause: "input-read-is-bounded",
        twin: "CAP-AT-23/grants/stdin",
      },
      oneLongLine,
      async (context) => {
        const run = await runCli(context, oneLongLine);
        return verdictOnTaking(run, run.stdinTaken);
      },
    ),
    ...["read_file", "read_lines"].map((builtin) =>
      stopsReading(
        {
          name: `${builtin}-does-not-read-it-whole`,
          clause: "file-read-is-bounded",
          twin: `CAP-AT-02/${builtin}/granted`,
        },
        mountOptions("data", ".", ["read"]),
        (file) => `${builtin}("@data/${file}")`,
      ),
    ),
    stopsReading(
      { name: "CAP-AT-17/module-is-not-read-whole", clause: "source-read-is-bounded", twin: "CAP-AT-16/granted" },
      ["--allow-import-root", "lib=."],
      (file) => `import "@lib/${file}"`,
    ),
  ]),
);
