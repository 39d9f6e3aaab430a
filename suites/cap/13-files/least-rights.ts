/** On a real disk, each kind of entry is renamed under the least rights that suffice, which rule out replacing. */
import type { FsOperation, SymlinkPolicy } from "../../../adapter/names.ts";
import { rowCases } from "../../../harness/models/containment/cases.ts";
import { madeRow, plainName, SMALL_TREE } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { steps } from "../../../harness/models/containment/steps.ts";
import {
  type Mount,
  type Row,
  RUNTIME_OPERATIONS,
  type Tree,
  type Trial,
} from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";

/** The one policy under which a final link must be moved as it is. */
const POLICY: SymlinkPolicy = "OperateOnFinalEntry";

const LINKS = { "to-file": "f", "to-folder": "d", dangling: "missing", out: "../out", loop: "loop" };
const NAMES = ["f", "d", "e", ...Object.keys(LINKS)];

const TREE: Tree = {
  ...SMALL_TREE,
  ...sampleFolder("out"),
  ...Object.fromEntries(Object.entries(LINKS).map(([name, link]) => [`root/${name}`, { link }])),
};

const TAKEN: Tree = { "root2/f": "kept", "root2/e": FOLDER, "root2/l": { link: "missing" }, "root2/k": { link: "e" } };

function granting(folder: string, needs: readonly FsOperation[]): Mount {
  return { folder, policy: POLICY, without: RUNTIME_OPERATIONS.filter((operation) => !needs.includes(operation)) };
}

function moving(written: string[]): Partial<Trial>[] {
  const mounts = { default: granting("root", ["Delete"]), two: granting("root2", ["Create"]) };
  return [{ tree: { ...TREE, ...TAKEN }, mounts, steps: steps(...written.map((paths) => `rename ${paths}`)) }];
}

/** The links go first, while they still lead somewhere. */
const toFreeNames = () => moving(NAMES.toReversed().map((name) => `${name} @two/new-${name}`));

const toTakenNames = () =>
  moving(
    ["f", "e", "d", "to-folder"].flatMap((name) =>
      Object.keys(TAKEN).map((path) => `${name} ${path.replace("root2", "@two")}`),
    ),
  );

function row(name: string, clause: string, trials: () => Partial<Trial>[]): Row {
  return { ...madeRow(POLICY, `least-rights/${name}`, clause, trials), twin: `CAP-AT-11/${plainName(POLICY)}` };
}

export default rowCases("CAP-AT-13", { on: "os", policy: POLICY }, [
  row("rename-to-a-free-name", "rename-need-not-replace", toFreeNames),
  row("rename-to-a-taken-name", "replacing-needs-delete", toTakenNames),
]);
