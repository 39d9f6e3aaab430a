/** Revision 2026-11-21 refuses a colon anywhere in a path, since on Windows it names a stream. */
import { ALL_FS_OPERATIONS } from "../../../adapter/names.ts";
import { mount, PATH_ARGUMENTS } from "../../../harness/catalog/operations.ts";
import { legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed } from "../../../harness/rows/outcomes.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import { LATER_VECTORS } from "../../../vectors/index.ts";

const clause = "colon-is-refused";
const CALLS = [...PATH_ARGUMENTS.map(({ call }) => call), (path: string) => `remove_tree(${path})`];

function refusals(paths: string[]): { script: string; stdout: string } {
  const tries = paths.flatMap((path) => CALLS.map((call) => attempt(call(literal(path)))));
  return { script: lines(...tries), stdout: "argument\n".repeat(tries.length) };
}

const embedded = LATER_VECTORS.paths.flatMap(({ name, path }) => {
  const { script, stdout } = refusals([path]);
  const mounts = { default: mount(ALL_FS_OPERATIONS), data: mount(ALL_FS_OPERATIONS) };
  return Object.entries({ granted: { mounts }, "no-filesystem": {} }).map(
    ([state, grant]): Entry => ({
      name: `colon/${name}/${state}`,
      clause,
      twin: "CAP-AT-02/read_file/granted",
      grant: { ...grant, stdout: true },
      script,
      expect: { outcome: completed, stdout, calls: [] },
    }),
  );
});

const onLegacy = refusals(["file:stream", "d/ab:c", "$SCRATCH/work/file:stream"]);

export default cases("CAP-AT-10", [
  ...embedded,
  ...Object.entries({ rooted: "$SCRATCH/work", "no-root": "," }).map(
    ([name, roots]): Entry => ({
      ...legacySandbox(roots, "work", { "work/f": "inside", "work/d/f": "below" }),
      name: `colon/legacy-${name}`,
      clause,
      twin: "CAP-AT-24/roots/inside",
      surfaces: ["cli"],
      backends: "none",
      script: onLegacy.script,
      expect: { stdout: onLegacy.stdout },
    }),
  ),
]);
