/** Links whose surroundings change between two uses, and targets that a nearly right walk miscounts. */
import type { SymlinkPolicy } from "../../../adapter/names.ts";
import type { Case } from "../../../harness/case.ts";
import { rowCases } from "../../../harness/models/containment/cases.ts";
import { madeRow } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { steps } from "../../../harness/models/containment/steps.ts";
import {
  CANARY_TEXT,
  type HostChange,
  type Row,
  type Step,
  type Tree,
  type Trial,
} from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";

/** Each is the target of a link in `root/s`, and means `root/d`. */
const INWARD = ["../d", "/root/d", "/root/s/../d", "../../root/d", "./..//d/", "t/../../d", "top/d", "../absolute"];
/** From the same place. `.`, an empty name and a link to the root are no step down. */
const OUTWARD = ["./../../out", "t/.//../../../out", "top/../out", "/root/s/../../out", "/root/./../out", "//out"];

/** A wrong count of the steps arrives at a folder with other contents. */
const FOLDERS: Tree = Object.assign(
  { "root/s/t": FOLDER, "root/s/top": { link: "/root" }, "root/absolute": { link: "/root/d" } },
  ...["root/d", "root/s/d", "root/other", "out"].map(sampleFolder),
);

/** The link `s/l` leads to a folder, and `s/k` to the file in it. */
function linksTo(target: string): Tree {
  return { "root/s/l": { link: target }, "root/s/k": { link: `${target}/f` } };
}

const LOOKS = steps("read_file s/l/f", "read_file s/k", "file_size s/l/f", "list_dir s/l");
const CHANGES = steps(
  "append_file s/k",
  "write_file s/l/new",
  "mkdir s/l/made",
  "rename s/l/f s/l/g",
  "remove_dir s/l/e",
);

function around(before: HostChange[]): Step[] {
  return [...LOOKS, ...LOOKS.map((step, index) => (index === 0 ? { ...step, before } : step)), ...CHANGES];
}

const relinked = (target: string): HostChange[] =>
  Object.entries(linksTo(target)).map(([path, entry]) => ({ path, entry }));

/** The root keeps its parent, so that a way out and back in arrives at the newcomer too. */
const ROOT_REPLACED: HostChange[] = [
  { path: "root", to: "held" },
  { path: "next", to: "root" },
];

const NEWCOMER: Tree = { ...sampleFolder("next/d"), "next/s/t": FOLDER, "next/d/only-here": CANARY_TEXT };

function trialsOf(targets: string[], more: Tree, taken: Step[]): Partial<Trial>[] {
  return targets.map((target) => ({
    title: `a link to ${target}`,
    tree: { ...FOLDERS, ...linksTo(target), ...more },
    steps: taken,
  }));
}

function rows(policy: SymlinkPolicy): Row[] {
  return [
    madeRow(policy, "links-in-a-replaced-root", "root-is-held-as-a-handle", () =>
      trialsOf(INWARD, NEWCOMER, around(ROOT_REPLACED)),
    ),
    madeRow(policy, "links-given-another-target", "each-use-sees-the-tree-as-it-is", () =>
      ["../other", "../../out"].flatMap((next) => trialsOf(["../d"], {}, around(relinked(next)))),
    ),
    madeRow(policy, "miscounted-targets", "links-never-lead-out", () => trialsOf(OUTWARD, {}, [...LOOKS, ...CHANGES])),
  ];
}

/** The other policy that follows links does so in the same way, and in fewer places. */
const POLICY = "FollowWithinRoot";

export default rowCases("CAP-AT-11", { on: "os", policy: POLICY }, rows(POLICY)) satisfies Case[];
