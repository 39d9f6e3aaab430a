/** Links that one root and one spelling do not show: two roots at once, links that move, and aliases of a name. */
import type { SymlinkPolicy } from "../../../adapter/names.ts";
import { SMALL_TREE, twoRoots, writtenRow } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { steps } from "../../../harness/models/containment/steps.ts";
import { type Row, rootedAt } from "../../../harness/models/containment/trial.ts";

export function rootRows(policy: SymlinkPolicy): Row[] {
  const links = { "root2/first": { link: "../root/d" }, "root2/out": { link: "../out" }, "root2/in": { link: "e" } };
  const intoSecond = {
    tree: { ...SMALL_TREE, ...sampleFolder("out"), ...sampleFolder("root2"), ...links },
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
    writtenRow(
      policy,
      "two-roots",
      "each-path-keeps-to-its-own-root",
      { ...intoSecond, mounts: twoRoots(policy) },
      ...stricter,
    ),
    writtenRow(policy, "links-moved-by-the-script", "no-sequence-leads-out", {
      // Harmless where it is; one folder higher, it leads out.
      tree: {
        ...sampleFolder("out"),
        ...sampleFolder("root/out"),
        ...sampleFolder("root/d"),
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
  return writtenRow(policy, "root-replaced-by-a-link", "root-is-held-as-a-handle", {
    tree: { ...sampleFolder("out"), ...sampleFolder("root/a/d"), "root/b/d": { link: "../../out" } },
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
  return writtenRow(policy, "aliases-of-a-link", "aliases-stay-inside", {
    tree: { ...sampleFolder("out"), "root/\u00e9": { link: "../out" } },
    steps: steps(...uses),
  });
}
