/** CAP 14.3: however a REPL input ends, the next one has the roots and the variables that the command started with. */
import { CANARY } from "../../../harness/canaries.ts";
import { imports } from "../../../harness/drivers/cli/crowd.ts";
import { reading, reads, tellsTheTime } from "../../../harness/drivers/cli/file-probes.ts";
import { probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import {
  FRUITLESS_INPUTS,
  HELD_ROOT,
  historyOf,
  replaceHeldRoot,
  stillHeld,
} from "../../../harness/drivers/cli/repl-history.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

const QUESTIONS = [
  ...[reads("LISTED", "listed"), reads(CANARY.envKey, null), reads("TSUMUGI_SANDBOX", null), tellsTheTime()],
  ...["@legacy1/f", "$SCRATCH/all/held/root/f"].map(stillHeld),
  reading("$SCRATCH/all/moved/root/f", returns("first")),
  ...[CANARY.file, `$SCRATCH/work/${CANARY.file}`].map((path) => reading(path, raises())),
];

const history = probed(
  "legacy REPL history",
  {
    profile: "legacy",
    source: "repl",
    cwd: "work",
    env: { TSUMUGI_SANDBOX: "$SCRATCH/all,$SCRATCH/all/held/root", TSUMUGI_ENV_ALLOW: "LISTED", LISTED: "listed" },
    files: HELD_ROOT,
  },
  [
    {
      name: "roots/imports-from-a-working-folder-in-no-root",
      clause: "legacy-outside-roots",
      twin: "grants/repl-source",
      backends: "none",
      applies: () => process.platform === "linux",
      probes: ["", "./", "$SCRATCH/work/", "$SCRATCH/all/../work/", "@default/", "@legacy0/../work/"].map((prefix) =>
        imports(prefix + CANARY.module, "nothing"),
      ),
    },
    {
      name: "repl-history",
      clause: "legacy-roots",
      twin: "grants/repl-source",
      backends: "none",
      applies: () => process.platform === "linux",
      inOrder: true,
      probes: [...replaceHeldRoot("$SCRATCH/all"), ...historyOf(FRUITLESS_INPUTS, QUESTIONS)],
    },
  ],
);

export default cases("CAP-AT-24", onCli(history));
