/** What a handle must get right beside symlinks in one root: its requests, two roots at once, and aliases of a name. */
import type { SymlinkPolicy } from "../../../adapter/names.ts";
import type { Tree } from "../../../fakes/tree.ts";
import { steps } from "../../../harness/models/containment/steps.ts";
import { type Row, rootedAt, type Setting, type Trial } from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";
import { idOf, plainId } from "./link-rows.ts";
import { furnished } from "./routes.ts";

const TREE: Tree = { "root/f": "a longer text", "root/d/f": "in d", "root/e": FOLDER };

function row(
  policy: SymlinkPolicy,
  requirement: string,
  name: string,
  clause: string,
  ...trials: Partial<Trial>[]
): Row {
  const whole = trials.map((trial) => ({ tree: TREE, mounts: rootedAt(policy), steps: [], ...trial }));
  return { name: idOf(policy, name, requirement), clause, twin: plainId(policy), trials: () => whole };
}

function twoRoots(policy: SymlinkPolicy, second: Partial<Setting["mounts"][string]> = {}): Setting["mounts"] {
  return { ...rootedAt(policy), two: { folder: "root2", policy, ...second } };
}

export function requestRows(policy: SymlinkPolicy): Row[] {
  const request = (name: string, clause: string, ...trials: Partial<Trial>[]): Row =>
    row(policy, "CAP-AT-13", name, clause, ...trials);
  const taken = { "root2/f": "kept", "root2/e": FOLDER, "root2/l": { link: "missing" } };
  return [
    request("write-modes", "write-modes-hold", {
      steps: steps(
        "append_file f",
        "append_file f",
        "read_file f",
        "create_new f",
        "write_file f",
        "write_existing n",
        "write_file e",
        "append_file e",
      ),
    }),
    request("listing-and-metadata", "entries-are-reported-as-they-are", {
      tree: { ...TREE, "root/d/.hidden": "", "root/d/s/f": "é", "root/d/l": { link: "missing" } },
      steps: steps(
        "list_dir d",
        "list_dir f",
        "read_file d",
        "file_size d/s/f",
        "is_file d",
        "is_dir f",
        "path_exists f/x",
        "path_exists d",
      ),
    }),
    request("creation-replaces-nothing", "write-modes-hold", {
      steps: steps("mkdir f", "mkdir d", "mkdir f/x", "write_file f/x", "write_file missing/x"),
    }),
    request("remove-takes-no-folder", "removal-is-not-widened", {
      steps: steps("remove e", "remove d", "remove missing"),
    }),
    request("remove-dir-is-not-recursive", "removal-is-not-widened", {
      tree: { ...TREE, ...furnished("out"), "root/links/l": { link: "../../out" }, "root/nest/e": FOLDER },
      steps: steps("remove_dir d", "remove_dir links", "remove_dir nest", "remove_dir f", "remove_dir missing"),
    }),
    request("rename-is-one-move", "rename-moves-or-changes-nothing", {
      steps: steps(
        "rename missing f",
        "rename f d",
        "rename e d",
        "rename d f",
        "rename d d/inner",
        "rename f f",
        "rename f missing/f",
        "rename f d/f",
        "rename d moved",
      ),
    }),
    request("rename-without-delete", "replacing-needs-delete", {
      tree: { ...TREE, ...taken },
      mounts: twoRoots(policy, { withoutDelete: true }),
      steps: steps("rename f @two/f", "rename d @two/e", "rename f @two/l", "rename f @two/free"),
    }),
    request("rename-between-roots", "rename-crosses-roots", {
      tree: { ...TREE, "root2/g": "in root2" },
      mounts: twoRoots(policy),
      steps: steps("rename f @two/n", "rename @two/g d/g", "rename d @two/d"),
    }),
  ];
}

export function rootRows(policy: SymlinkPolicy): Row[] {
  const links = { "root2/first": { link: "../root/d" }, "root2/out": { link: "../out" }, "root2/in": { link: "e" } };
  const intoSecond = {
    tree: { ...TREE, ...furnished("out"), ...furnished("root2"), ...links },
    steps: steps(
      "read_file @two/first/f",
      "rename f @two/first/n",
      "rename f @two/out/n",
      "rename @two/out/f n",
      "rename f @two/in/n",
    ),
  };
  const stricter = policy === "DenyAll" ? [] : [{ ...intoSecond, mounts: twoRoots(policy, { policy: "DenyAll" }) }];
  return [
    row(
      policy,
      "CAP-AT-11",
      "two-roots",
      "each-path-keeps-to-its-own-root",
      { ...intoSecond, mounts: twoRoots(policy) },
      ...stricter,
    ),
    row(policy, "CAP-AT-11", "links-moved-by-the-script", "no-sequence-leads-out", {
      // Harmless where it is; one folder higher, it leads out.
      tree: {
        ...furnished("out"),
        ...furnished("root/out"),
        ...furnished("root/d"),
        "root/a/s/l": { link: "../../out" },
      },
      steps: steps(
        "read_file a/s/l/f",
        "read_file d/f",
        "rename d old",
        "rename a/s d",
        "read_file d/l/f",
        "write_file d/l/f",
        "read_file d/f",
        "write_file d/n",
      ),
    }),
  ];
}

/** Through an outer mount, the script puts a link where the folder of an inner mount was. */
export function movedRootRow(policy: SymlinkPolicy): Row {
  return row(policy, "CAP-AT-11", "root-replaced-by-a-link", "root-is-held-as-a-handle", {
    tree: { ...furnished("out"), ...furnished("root/a/d"), "root/b/d": { link: "../../out" } },
    mounts: { ...rootedAt(policy), inner: { folder: "root/a/d", policy } },
    steps: steps("rename a old", "rename b a", "read_file @inner/f", "write_file @inner/f", "remove_dir @inner/e"),
  });
}

const ALIASES = ["\u00c9", "e\u0301", "E\u0301"];

/** Whether or not the filesystem takes these for the link's name, they lead nowhere. */
export function aliasRow(policy: SymlinkPolicy): Row {
  const uses = ALIASES.flatMap((name) => [
    `read_file ${name}/f`,
    `is_file ${name}/f`,
    `write_file ${name}/f`,
    `remove ${name}/f`,
    `list_dir ${name}`,
  ]);
  return row(policy, "CAP-AT-11", "aliases-of-a-link", "aliases-stay-inside", {
    tree: { ...furnished("out"), "root/\u00e9": { link: "../out" } },
    steps: steps(...uses),
  });
}
