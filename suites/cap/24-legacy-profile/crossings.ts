/** The legacy profile's grants when the source takes stdin, and its handles when the system refuses a call. */
import { reading } from "../../../harness/drivers/cli/file-probes.ts";
import { under } from "../../../harness/drivers/cli/invocation.ts";
import { WORKING_FOLDER } from "../../../harness/drivers/cli/mounts.ts";
import { DESCRIPTOR_PATHS, OBSTACLES, refusedBySystem } from "../../../harness/drivers/cli/os-errors.ts";
import { probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";

/** A warning may name the working folder, but has no cause to name a path below it. */
const HOST_PATHS = [...DESCRIPTOR_PATHS, ...["file", "full", "loop", "nnn"].map((name) => `${WORKING_FOLDER}/${name}`)];

const fromStdin = probed(
  "legacy crossings",
  {
    ...legacySandbox(".", WORKING_FOLDER, under(WORKING_FOLDER, OBSTACLES)),
    source: "stdin",
    expect: { hidden: HOST_PATHS },
  },
  [
    {
      name: "roots/system-errors",
      clause: "legacy-roots",
      backends: "none",
      probes: [...refusedBySystem({ prefix: "", folder: WORKING_FOLDER }), reading("file", returns("kept"))],
    },
    {
      name: "grants/stdin-with-stdin-source",
      clause: "legacy-grants",
      twin: "grants/stdin",
      backends: "none",
      probes: [{ call: "input()", gives: returns(null) }],
    },
  ],
);

/** The last input finds stdin at its end, and ends the REPL with a code that otherwise means a cancel. */
const inRepl: Row = {
  name: "grants/stdin-and-exit-in-the-repl",
  clause: "legacy-grants",
  twin: "grants/exit",
  backends: "none",
  profile: "legacy",
  stdin: lines("if input() == null", "exit(130)", "end", ""),
  expect: { exit: 130 },
};

export default cases("CAP-AT-24", onCli([...fromStdin, inRepl]));
