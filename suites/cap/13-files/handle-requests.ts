/** Each request of a DirectoryHandle does to a real disk what it says, and no more. */
import type { FsOperation, SymlinkPolicy } from "../../../adapter/names.ts";
import { ON_DISK, rowCases } from "../../../harness/models/containment/cases.ts";
import { plainName, SMALL_TREE, twoRoots, writtenRow } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { steps } from "../../../harness/models/containment/steps.ts";
import { type Mount, type Row, RUNTIME_OPERATIONS, type Trial } from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";

export function requestRows(policy: SymlinkPolicy): Row[] {
  const request = (name: string, clause: string, trial: Partial<Trial>): Row => ({
    ...writtenRow(policy, name, clause, trial),
    twin: `CAP-AT-11/${plainName(policy)}`,
  });
  const only = (folder: string, operation: FsOperation): Mount => ({
    folder,
    policy,
    without: RUNTIME_OPERATIONS.filter((other) => other !== operation),
  });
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
      tree: { ...SMALL_TREE, "root/d/.hidden": "", "root/d/s/f": "é", "root/d/l": { link: "missing" } },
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
      tree: { ...SMALL_TREE, ...sampleFolder("out"), "root/links/l": { link: "../../out" }, "root/nest/e": FOLDER },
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
      tree: { ...SMALL_TREE, ...taken },
      mounts: twoRoots(policy, { withoutDelete: true }),
      steps: steps("rename f @two/f", "rename d @two/e", "rename f @two/l", "rename f @two/free"),
    }),
    request("rename-with-exact-rights", "rename-need-not-replace", {
      tree: { ...SMALL_TREE, "root2/g": "in root2" },
      mounts: { default: only("root", "Delete"), two: only("root2", "Create") },
      steps: steps("rename f @two/n", "rename d @two/d"),
    }),
    request("rename-between-roots", "rename-crosses-roots", {
      tree: { ...SMALL_TREE, "root2/g": "in root2" },
      mounts: twoRoots(policy),
      steps: steps("rename f @two/n", "rename @two/g d/g", "rename d @two/d"),
    }),
  ];
}

export default ON_DISK.flatMap((subject) => rowCases("CAP-AT-13", subject, requestRows(subject.policy)));
