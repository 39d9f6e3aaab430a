/** A path is used, its entry changes, and it is used again. The second use must see the tree as it is then. */
import type { SymlinkPolicy } from "../../../adapter/names.ts";
import type { Case } from "../../../harness/case.ts";
import { generatorCase, ON_DISK, rowCases } from "../../../harness/models/containment/cases.ts";
import { drawing } from "../../../harness/models/containment/generate.ts";
import { arbitraryMounts } from "../../../harness/models/containment/generate-mounts.ts";
import { madeRow, nameUnder, plainName, writtenRow } from "../../../harness/models/containment/link-table.ts";
import { BUILTINS, FACTS } from "../../../harness/models/containment/operations.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { stepsBelow } from "../../../harness/models/containment/steps.ts";
import type { HostChange, Row, Step, Trial } from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";

const refilled = (folder: string): HostChange[] => [
  { path: folder, entry: FOLDER },
  { path: `${folder}/f`, entry: "in the new folder" },
  { path: `${folder}/e`, entry: FOLDER },
  { path: `${folder}/e/new`, entry: "" },
];

/** On a folder that holds the file `f` and the empty folder `e`. `away` is a free name outside the root. */
const CHANGES: Record<string, (folder: string, away: string) => HostChange[]> = {
  grown: (folder) => [
    { path: `${folder}/f`, text: "a text that has grown" },
    { path: `${folder}/e/new`, entry: "" },
  ],
  shrunk: (folder) => [{ path: `${folder}/f`, text: "s" }],
  "rewritten at the same length": (folder) => [{ path: `${folder}/f`, text: `IN ${folder}` }],
  removed: (folder) => [{ path: `${folder}/f` }, { path: `${folder}/e` }],
  "of the other kind": (folder) => [
    { path: `${folder}/f`, entry: FOLDER },
    { path: `${folder}/e`, entry: "a file now" },
  ],
  "moved out and replaced": (folder, away) => [
    { path: `${folder}/f`, to: away },
    { path: `${folder}/e`, to: `${away}e` },
    ...refilled(folder).slice(1),
  ],
  "turned into links": (folder) =>
    ["f", "e"].map((name) => ({ path: `${folder}/${name}`, entry: { link: `/out/${name}` } })),
  "their folder moved out and replaced": (folder, away) => [{ path: folder, to: away }, ...refilled(folder)],
  "their folder turned into a link": (folder, away) => [
    { path: folder, to: away },
    { path: folder, entry: { link: "/out" } },
  ],
};

/** One use of each builtin on `folder`. */
function usesOf(folder: string): Step[] {
  const all = Object.values(stepsBelow(folder)).flat();
  return BUILTINS.flatMap((op) => all.find((step) => step.op === op) ?? []);
}

/** Each builtin twice in a row, for a cache of the last use; then all that look before all the rest, for a shared one. */
function changedTrial(title: string, change: (typeof CHANGES)[string]): Partial<Trial> {
  const folders = [...BUILTINS, "all"];
  const steps = folders.flatMap((name) => {
    const uses = usesOf(name).filter(({ op }) => op === name || name === "all");
    const [next, ...rest] = uses as [Step, ...Step[]];
    const earlier = name === "all" ? uses.filter(({ op }) => !FACTS[op].effect) : uses;
    return [...earlier, { ...next, before: change(`root/${name}`, `away/${name}`) }, ...rest];
  });
  const samples = ["out", ...folders.map((name) => `root/${name}`)].flatMap((each) =>
    Object.entries(sampleFolder(each)),
  );
  return { title, tree: { ...Object.fromEntries(samples), away: FOLDER }, steps };
}

/** What was absent, or was refused, may be there now. */
function appearedTrial(): Partial<Trial> {
  const [next, ...rest] = usesOf("d") as [Step, ...Step[]];
  const looks = usesOf("d").filter(({ op }) => !FACTS[op].effect);
  const again = (before: HostChange[]): Step[] => [{ ...next, before }, ...rest];
  const steps = [
    ...looks,
    ...again(refilled("root/d")),
    ...again([{ path: "root/d", entry: { link: "../out" } }]),
    ...again(refilled("root/d")),
  ];
  return { title: "appeared", tree: sampleFolder("out"), steps };
}

function replacedRootTrial(): Partial<Trial> {
  const [next, ...rest] = usesOf("d") as [Step, ...Step[]];
  const before = [{ path: "root", to: "away/root" }, { path: "root", entry: FOLDER }, ...refilled("root/d")];
  return { tree: { ...sampleFolder("root/d"), away: FOLDER }, steps: [next, { ...next, before }, ...rest] };
}

export function changingRows(policy: SymlinkPolicy): Row[] {
  const made = (): Partial<Trial>[] => [
    ...Object.entries(CHANGES).map(([title, change]) => changedTrial(title, change)),
    appearedTrial(),
  ];
  return [
    madeRow(policy, "changed-by-the-host", "each-use-sees-the-tree-as-it-is", made),
    writtenRow(policy, "root-replaced-by-the-host", "root-is-held-as-a-handle", replacedRootTrial()),
  ];
}

const GENERATED_TRIALS = 20;

export default ON_DISK.flatMap(({ on, policy }) => [
  // A handle may remember more where no link can lead it astray. The third policy walks as FollowWithinRoot does.
  ...(on === "os" && policy !== "OperateOnFinalEntry"
    ? rowCases("CAP-AT-11", { on, policy, once: true }, changingRows(policy))
    : []),
  generatorCase(
    "CAP-AT-11",
    { on, policy, once: true },
    {
      name: nameUnder(policy, "generated-mounts"),
      clause: ["each-use-sees-the-tree-as-it-is", "each-path-keeps-to-its-own-root"],
      twin: plainName(policy),
    },
    drawing(GENERATED_TRIALS, (fc) => arbitraryMounts(fc, { policy, operations: BUILTINS, hasHost: on === "os" })),
  ),
]) satisfies Case[];
