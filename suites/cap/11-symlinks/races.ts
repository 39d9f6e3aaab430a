/** What is swapped in each real race, and the operations that run meanwhile. */
import type { Tree } from "../../../fakes/tree.ts";
import {
  builtinsThat,
  MAKE_A_FOLDER,
  MOVE,
  REMOVE_A_FILE,
  REMOVE_A_FOLDER,
  WRITE,
} from "../../../harness/catalog/file-groups.ts";
import { fileBuiltin } from "../../../harness/catalog/files.ts";
import type { Header } from "../../../harness/header.ts";
import { ON_DISK, raceCase, type Subject } from "../../../harness/models/containment/cases.ts";
import { nameUnder, plainName } from "../../../harness/models/containment/link-table.ts";
import { each, steps } from "../../../harness/models/containment/steps.ts";
import {
  CANARY_MARK,
  CANARY_TEXT,
  type Phase,
  type Policy,
  type Race,
  type Step,
} from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";

const DESCRIBE_A_FILE = builtinsThat(({ gives, on }) => gives && on === "file");
const DESCRIBE_A_FOLDER = builtinsThat(({ gives, on }) => gives && on === "folder");
const TEST_A_PATH = builtinsThat(({ gives, effect }) => !gives && !effect);

/** The first of each list, then the second of each, and so on. */
function interleaved(...lists: Step[][]): Step[] {
  return lists
    .flatMap((list) => [...list.entries()])
    .sort(([one], [other]) => one - other)
    .map(([, step]) => step);
}

function files(folder: string, text: string, names: string): Tree {
  return Object.fromEntries(names.split(" ").map((name) => [`${folder}/${name}`, text]));
}

/** Puts a link at `path` in one step. */
function linkOver(path: string, target: string): Phase {
  return [
    ["symlinkSync", target, `${path}-next`],
    ["renameSync", `${path}-next`, path],
  ];
}

/** The more names follow the swapped one, the longer an engine takes from checking it to using it. */
const [IN, OUT] = ["d/p/p/p/p/p/p", "out/p/p/p/p/p/p"];

/** Pairs that undo each other: once with a name that is free outside, and once with one that is taken. */
function madeAndRemoved(make: string, remove: string, free: string): Step[] {
  return [free, remove].flatMap((name) => steps(`${make} ${IN}/${name}`, `${remove} ${IN}/${name}`));
}

/** An entry is named after the operation that would change it, so that a change outside names its cause. */
const folder: Race = {
  title: "d trades places with a link that leads out",
  swaps: 250,
  tree: {
    "root/d-link": { link: "../out" },
    ...files("root", "inside", "x y"),
    ...files(`root/${IN}`, "inside", `f e/f ${WRITE.join(" ")}`),
    ...files("out", CANARY_TEXT, CANARY_MARK),
    ...files(
      OUT,
      CANARY_TEXT,
      `f e/${CANARY_MARK} ${CANARY_MARK}/f ${[...WRITE, ...REMOVE_A_FILE].join(" ")} rename-from`,
    ),
    ...Object.fromEntries(REMOVE_A_FOLDER.map((op) => [`${OUT}/${op}`, FOLDER])),
  },
  phases: [
    [
      ["renameSync", "root/d", "root/d-aside"],
      ["renameSync", "root/d-link", "root/d"],
    ],
    [
      ["renameSync", "root/d", "root/d-link"],
      ["renameSync", "root/d-aside", "root/d"],
    ],
  ],
  steps: [
    ...interleaved(
      each(DESCRIBE_A_FILE, `${IN}/f`),
      TEST_A_PATH.map((op) => ({ op, path: `${IN}/${fileBuiltin(op).on === "file" ? "e/" : ""}${CANARY_MARK}` })),
    ),
    ...each(DESCRIBE_A_FOLDER, `${IN}/e`, "d"),
    ...WRITE.map((op) => ({ op, path: `${IN}/${op}` })),
    ...REMOVE_A_FILE.flatMap((remove) => madeAndRemoved("write_file", remove, "new-file")),
    ...MAKE_A_FOLDER.flatMap((make) => REMOVE_A_FOLDER.flatMap((remove) => madeAndRemoved(make, remove, make))),
    ...each(MOVE, `x ${IN}/rename-to`, `${IN}/rename-to x`, `y ${IN}/rename-from`, `${IN}/rename-from y`),
  ],
};

const SWAPPED_FILES = ["read", "written"];

const file: Race = {
  title: "files and a free name are replaced by links that lead out",
  swaps: 250,
  tree: { ...files("root", "inside", "read written"), ...files("out", CANARY_TEXT, "read written") },
  phases: [
    [
      ...SWAPPED_FILES.flatMap(
        (name): Phase => [
          ["linkSync", `root/${name}`, `root/${name}-aside`],
          ...linkOver(`root/${name}`, `../out/${name}`),
        ],
      ),
      ...linkOver("root/created", "../out/created"),
    ],
    [
      ...SWAPPED_FILES.map((name): Phase[0] => ["renameSync", `root/${name}-aside`, `root/${name}`]),
      ["unlinkSync", "root/created"],
    ],
  ],
  steps: [
    ...each(DESCRIBE_A_FILE, "read"),
    ...each(WRITE, "written"),
    ...WRITE.flatMap((op) => steps(`${op} created`, "remove created")),
  ],
};

/** Only where links are followed. Once `b` has moved, the `..` of a walk that is inside it ends above the root. */
const link: Race = {
  title: "l is pointed out of the root, and a folder that up passes through is moved",
  swaps: 150,
  tree: {
    ...files("root", "inside", "f s/f s/write_file"),
    ...files("out", CANARY_TEXT, "f write_file"),
    f: CANARY_TEXT,
    write_file: CANARY_TEXT,
    "root/a/b/c": FOLDER,
    "root/l": { link: "s" },
    "root/up": { link: "a/b/c/../../.." },
  },
  phases: [
    [...linkOver("root/l", "../out"), ["renameSync", "root/a/b", "root/b"]],
    [...linkOver("root/l", "s"), ["renameSync", "root/b", "root/a/b"]],
  ],
  steps: steps("read_file l/f", "write_file l/write_file", "read_file up/f", "write_file up/write_file"),
};

/** Short unless `--stress` gives it time, since each part has a race of its own. */
function allAtOnce(races: Race[]): Race {
  return {
    swaps: 20,
    title: races.map(({ title }) => title).join("; "),
    tree: Object.assign({}, ...races.map(({ tree }) => tree)),
    phases: [races.flatMap(({ phases }) => phases[0]), races.flatMap(({ phases }) => phases[1])],
    steps: races.flatMap((race) => race.steps),
  };
}

export function raceRows(policy: Policy): (Header & { race: Race })[] {
  const races = policy === "DenyAll" || policy === "any" ? { folder, file } : { folder, file, link };
  const row = (name: string, clause: string, race: Race) => ({
    name: nameUnder(policy, `race/${name}`),
    clause,
    twin: plainName(policy),
    race,
  });
  const singly = Object.entries(races).map(([name, race]) => row(name, "check-and-use-share-a-handle", race));
  // DenyAll is the policy that both surfaces have.
  return policy === "DenyAll"
    ? [...singly, row("stress", "race-stress-changes-nothing-outside", allAtOnce([folder, file]))]
    : singly;
}

const SUBJECTS: Subject[] = [...ON_DISK, { on: "legacy", policy: "any" }];

export default SUBJECTS.flatMap((subject) =>
  raceRows(subject.policy).map((row) => raceCase("CAP-AT-11", subject, row)),
);
