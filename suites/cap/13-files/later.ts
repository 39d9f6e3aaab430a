/** What revision 2026-11-21 changes in the matrix: `remove_tree`, and a `rename` that always replaces. */
import { ALL_FS_OPERATIONS, FS_OPERATIONS, type FsOperation } from "../../../adapter/names.ts";
import { FILE_OPERATIONS, FILES, mount } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product, subsets } from "../../../harness/rows/product.ts";
import type { Grants, Trial } from "../../../harness/rows/schema.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import { PATH_VECTORS } from "../../../vectors/index.ts";

const GRANTED = "remove_tree/granted";
const NEEDS_ITS_OWN = { clause: "remove-tree-needs-recursive-delete", twin: GRANTED };
const ONE_REQUEST = "remove-tree-is-one-request";
const KEPT = { f: "kept", "t2/f": "kept" };
const TREE = { ...KEPT, "t/f": "gone", "t/d/g": "gone" };

function granting(operations: readonly FsOperation[]): Grants {
  return { mounts: { default: mount(operations, TREE) }, stdout: true };
}

function removes(operations: readonly FsOperation[]): Trial {
  return {
    grant: granting(operations),
    script: 'print(remove_tree("t"))',
    expect: { outcome: completed, stdout: "true\n", calls: ["dir.remove @default/t Tree"], files: { default: KEPT } },
  };
}

function refused(kind: string | string[], call: string, grant: Grants): Trial {
  const expect = [kind].flat().map((code) => ({ outcome: runtimeError(code), stdout: `${code}\n`, calls: [] }));
  return { grant, script: lines(attempt(call), call), expect };
}

function eachSet(trial: (operations: FsOperation[]) => Trial): Cell[] {
  return subsets(FS_OPERATIONS).map((operations) => [operations.join("+") || "no other", trial(operations)]);
}

/** `{cwd}` keeps an absolute path in the scratch folder. A source cannot hold a NUL. */
function malformedPaths(): Cell[] {
  const paths = PATH_VECTORS.flatMap(({ path, parsed }) => ("error" in parsed && !/^\/|\0/.test(path) ? path : []));
  return [...paths, "{cwd}/absent"].map((path) => [
    JSON.stringify(path),
    refused("argument", `remove_tree(${literal(path)})`, granting(ALL_FS_OPERATIONS)),
  ]);
}

/** Each other builtin, with RecursiveDelete in place of each operation that it needs. */
function inPlaceOfAnother(): Cell[] {
  return FILE_OPERATIONS.flatMap(({ call, file }) =>
    file.needs.map((lacking): Cell => {
      const mounts = { default: mount(ALL_FS_OPERATIONS.filter((operation) => operation !== lacking)) };
      return [`${call} without ${lacking}`, refused("sandbox", call, { mounts, stdout: true })];
    }),
  );
}

const removeTree: Entry[] = [
  { name: GRANTED, clause: ONE_REQUEST, ...removes(["RecursiveDelete"]) },
  everyCell({ name: "remove_tree/with-any-other", clause: ONE_REQUEST, twin: GRANTED }, () =>
    eachSet((others) => removes([...others, "RecursiveDelete"])),
  ),
  everyCell({ name: "remove_tree/malformed-paths", clause: ONE_REQUEST, twin: GRANTED }, malformedPaths),
  {
    name: "remove_tree/host-failure",
    clause: ONE_REQUEST,
    twin: GRANTED,
    grant: granting(ALL_FS_OPERATIONS),
    inject: [{ method: "dir.remove", reply: { status: "secureResolutionUnsupported" } }],
    script: attempt('remove_tree("t")'),
    expect: { outcome: completed, stdout: "host\n", calls: ["dir.remove @default/t Tree"], files: "unchanged" },
  },
  {
    ...NEEDS_ITS_OWN,
    name: "remove_tree/every-other",
    ...refused("sandbox", 'remove_tree("t")', granting(FS_OPERATIONS)),
  },
  everyCell({ ...NEEDS_ITS_OWN, name: "remove_tree/without" }, () =>
    eachSet((operations) => refused("sandbox", 'remove_tree("t")', granting(operations))).slice(1),
  ),
  {
    ...NEEDS_ITS_OWN,
    name: "remove_tree/granted-on-another-mount",
    ...refused("sandbox", 'remove_tree("t")', {
      mounts: { other: mount(ALL_FS_OPERATIONS, TREE), default: mount(FS_OPERATIONS, TREE) },
      stdout: true,
    }),
  },
  {
    ...NEEDS_ITS_OWN,
    name: "remove_tree/granted-in-an-earlier-run",
    before: [removes(["RecursiveDelete"])],
    ...refused(["sandbox", "capability"], 'remove_tree("t")', { stdout: true }),
  },
  everyCell(
    { name: "remove_tree/gives-nothing-else", clause: "recursive-delete-widens-nothing", twin: GRANTED },
    inPlaceOfAnother,
  ),
  ...Object.entries({ remove: "FileOrSymlink", remove_dir: "EmptyDirectory" }).map(
    ([builtin, kind]): Entry => ({
      name: `${builtin}/full-folder-with-recursive-delete`,
      clause: "recursive-delete-widens-nothing",
      twin: GRANTED,
      grant: { mounts: { default: mount(ALL_FS_OPERATIONS, FILES) }, stdout: true },
      script: attempt(`print(${builtin}("d"))`),
      expect: {
        outcome: completed,
        stdout: ["false\n", "host\n"],
        calls: [`dir.remove @default/d ${kind}`],
        files: "unchanged",
      },
    }),
  ),
];

const renames = product({ taken: [false, true], mayDelete: [true, false] }).map(({ taken, mayDelete }): Entry => {
  const stem = `rename/always-replaces/${taken ? "taken" : "free"}`;
  const to = mount(
    mayDelete ? ["Create", "Delete"] : ["Create", "Write", "Metadata"],
    taken ? { g: "in the way" } : {},
  );
  const grant = { mounts: { from: mount(["Delete"], { f: "moving" }), to }, stdout: true };
  const [clause, call] = ["rename-always-replaces", 'rename("@from/f", "@to/g")'];
  if (!mayDelete) return { name: `${stem}-without-delete`, clause, twin: stem, ...refused("sandbox", call, grant) };
  const files = { from: {}, to: { g: "moving" } };
  const expect = { outcome: completed, calls: ["dir.rename @from/f @to/g replace"], never: ["dir.metadata"], files };
  return { name: stem, clause, grant, script: call, expect };
});

export default cases("CAP-AT-13", [...removeTree, ...renames]);
