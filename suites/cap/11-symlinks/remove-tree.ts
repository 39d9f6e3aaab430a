/** `remove_tree` on a real disk (CAP 8.4 of 2026-11-21): it takes each link that it meets, and follows none. */

import { SYMLINK_POLICIES } from "../../../adapter/names.ts";
import type { Case } from "../../../harness/case.ts";
import type { Header } from "../../../harness/header.ts";
import { generatorCase, raceCase, rowCases, type Subject } from "../../../harness/models/containment/cases.ts";
import { arbitraryTrial, drawing } from "../../../harness/models/containment/generate.ts";
import { nameUnder, plainName } from "../../../harness/models/containment/link-table.ts";
import type { Operation } from "../../../harness/models/containment/operations.ts";
import { ROUTES, type Route, sampleFolder } from "../../../harness/models/containment/routes.ts";
import { each, steps } from "../../../harness/models/containment/steps.ts";
import {
  CANARY_TEXT,
  type Policy,
  type Race,
  type Row,
  type Setting,
  type Tree,
  type Trial,
} from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";

const FOLLOWS_NO_LINK = "remove-tree-follows-no-link";
const GENERATED_TRIALS = 20;
const GENERATED: Operation[] = ["remove_tree", "remove_tree", "write_file", "read_file", "list_dir"];

function mountsUnder(policy: Policy): Setting["mounts"] {
  return { default: { folder: "root", policy, withRecursiveDelete: true } };
}

/** Its neighbours' names begin as its own does. */
const WHOLE_TREE: Tree = {
  ...sampleFolder("root/t"),
  ...sampleFolder("root/t/a/b/c"),
  ...sampleFolder("root/t2"),
  "root/t/.hidden": "hidden",
  "root/t.txt": "beside",
  "root/empty": FOLDER,
};

/** `l` is the link, as the script reaches it. */
function throughLinks(policy: Policy, paths: (l: string) => string[]): Trial[] {
  const trial = ({ title, target, from: [written, real] = [".", "."], with: others }: Route): Trial => ({
    title,
    tree: { ...others, [real === "." ? "root/l" : `root/${real}/l`]: { link: target } },
    mounts: mountsUnder(policy),
    steps: each(["remove_tree"], ...paths(written === "." ? "l" : `${written}/l`)),
  });
  return Object.values(ROUTES)
    .flat()
    .filter(({ caseSensitive }) => !caseSensitive || process.platform === "linux")
    .map(trial);
}

/** A link at each depth of the tree that is removed. */
function holdingLinks(policy: Policy): Trial[] {
  const around = { ...sampleFolder("out"), ...sampleFolder("root/kept"), ...sampleFolder("root2") };
  const targets = ["/out", "/out/f", "/out/missing", "/root/kept", "/root/kept/f", "/root", "/root2", "/root/t"];
  return ["t", "t/a/b"].flatMap((folder) => {
    const up = "../".repeat(folder.split("/").length);
    return [...targets, `${up}../out`, `${up}kept`, "l"].map((link) => ({
      title: `${folder}/l leads to ${link}`,
      tree: { ...around, ...sampleFolder(`root/${folder}`), [`root/${folder}/l`]: { link } },
      mounts: mountsUnder(policy),
      steps: steps("remove_tree t"),
    }));
  });
}

export function removeTreeRows(policy: Policy): Row[] {
  const plain = nameUnder(policy, "remove-tree/no-link");
  const row = (name: string, trials: Row["trials"]): Row => ({
    name: nameUnder(policy, `remove-tree/${name}`),
    clause: FOLLOWS_NO_LINK,
    twin: plain,
    trials,
  });
  const whole = each(["remove_tree"], "t/a/b", "t", "t", "empty", "missing/t", "t2/f/x", "t.txt");
  return [
    {
      name: plain,
      clause: "remove-tree-takes-the-whole-tree",
      twin: plainName(policy),
      trials: () => [{ tree: WHOLE_TREE, mounts: mountsUnder(policy), steps: whole }],
    },
    row("links-inside", () => holdingLinks(policy)),
    row("final-link", () => throughLinks(policy, (l) => [l])),
    row("intermediate-link", () => throughLinks(policy, (l) => [`${l}/e`, `${l}/f`])),
  ];
}

const VICTIMS = ["a", "b", "c"];

/** The script builds each tree itself. A folder in it trades places with a link while it is being removed. */
function raceUnder(policy: Policy): Race {
  const swapped = ["root/t/d", "root/top"];
  return {
    title: "top, and a folder inside t, trade places with links that lead out",
    swaps: 250,
    mounts: mountsUnder(policy),
    tree: Object.fromEntries(VICTIMS.map((name) => [`out/${name}`, CANARY_TEXT])),
    phases: [
      swapped.flatMap((path) => [
        ["renameSync", path, `${path}-aside`],
        ["symlinkSync", path === "root/top" ? "../out" : "../../out", path],
      ]),
      swapped.flatMap((path) => [
        ["unlinkSync", path],
        ["renameSync", `${path}-aside`, path],
      ]),
    ],
    steps: [
      ...each(["mkdir"], "t", "t/d"),
      ...each(["write_file"], ...VICTIMS.map((name) => `t/d/${name}`)),
      ...steps("remove_tree t", "mkdir top", "write_file top/a", "remove_tree top"),
    ],
  };
}

export function removeTreeRace(policy: Policy): Header & { race: Race } {
  return {
    name: nameUnder(policy, "race/remove-tree"),
    clause: "remove-tree-holds-its-folders",
    twin: nameUnder(policy, "remove-tree/no-link"),
    race: raceUnder(policy),
  };
}

function casesOn(subject: Subject): Case[] {
  const { policy } = subject;
  const twin = nameUnder(policy, "remove-tree/no-link");
  const draw = drawing(GENERATED_TRIALS, (fc) =>
    arbitraryTrial(fc, policy, GENERATED).map((trial) => ({ ...trial, mounts: mountsUnder(policy) })),
  );
  return [
    ...rowCases("CAP-AT-11", subject, removeTreeRows(policy)),
    generatorCase(
      "CAP-AT-11",
      subject,
      { name: nameUnder(policy, "remove-tree/generated"), clause: FOLLOWS_NO_LINK, twin },
      draw,
    ),
    raceCase("CAP-AT-11", subject, removeTreeRace(policy)),
  ];
}

/** The safe profile never permits it. */
export default [
  ...SYMLINK_POLICIES.flatMap((policy) => casesOn({ on: "os", policy, once: true })),
  ...casesOn({ on: "legacy", policy: "any", once: true }),
];
