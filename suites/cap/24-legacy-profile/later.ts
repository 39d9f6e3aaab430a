/** What revision 2026-11-21 fixes for the legacy profile: a sandbox that names no root, and its symlink policy. */
import { CANARY } from "../../../harness/canaries.ts";
import { againstControl } from "../../../harness/drivers/cli/control.ts";
import { legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const twin = "roots/inside";
const sandbox = (roots: string): Record<string, string> => ({ TSUMUGI_SANDBOX: roots, TSUMUGI_ENV_ALLOW: "LISTED" });
const TRIES = [`read_file("${CANARY.file}")`, `read_file("$SCRATCH/${CANARY.file}")`, 'write_file("new", "x")'];

const emptyLists = Object.entries({ comma: ",", "blanks-and-commas": " , ,", blank: " " }).map(([name, roots]) =>
  againstControl(
    { name: `no-root/${name}`, clause: "legacy-list-of-no-roots-denies", twin },
    {
      control: { profile: "legacy", env: sandbox("$SCRATCH"), script: "print(1)\n" },
      change: { env: sandbox(roots), script: lines(...TRIES.map((call) => attempt(call))) },
      expect: { stdout: "sandbox\n".repeat(TRIES.length), disk: { new: null } },
      warns: true,
    },
  ),
);

export default cases(
  "CAP-AT-24",
  onCli([
    ...emptyLists,
    {
      ...legacySandbox("$SCRATCH/work", "work", {
        "work/d/f": "inside",
        "work/folder": { link: "d" },
        "work/file": { link: "d/f" },
      }),
      name: "follows-within-the-root",
      clause: "legacy-follows-inner-links",
      twin,
      script: lines(
        'print(read_file("folder/f"))',
        attempt(block('if read_file("file") != null', 'print("followed a final link")'), "let refused = true"),
      ),
      expect: { stdout: "inside\n" },
    },
  ]),
);
