/** Every kind of grant, imports included, with the old variables at each extreme. */
import { CROWD, CROWD_PROBES } from "../../../harness/drivers/cli/crowd.ts";
import { oldVariables } from "../../../harness/drivers/cli/decoys.ts";
import { probed } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

const SETTINGS = [
  ["narrow", "file", "old-variables-limit-nothing"],
  ["wide", "repl", "old-variables-grant-nothing"],
] as const;

const entries = SETTINGS.flatMap(([kind, source, clause]) =>
  probed(
    `${kind} variables, ${source}`,
    { ...CROWD, source, env: { ...CROWD.env, ...oldVariables(kind, CROWD.cwd) } },
    [
      {
        name: `every-grant/${kind}-${source}`,
        clause,
        twin: source === "repl" ? "CAP-AT-23/repl/keeps-state" : undefined,
        backends: "none",
        probes: Object.values(CROWD_PROBES).flat(),
      },
    ],
  ),
);

export default cases("CAP-AT-26", onCli(entries));
