/** What is swapped in each real race, and the operations that run meanwhile. */
import type { Tree } from "../../../fakes/tree.ts";
import { steps } from "../../../harness/models/containment/steps.ts";
import {
  CANARY_MARK,
  CANARY_TEXT,
  type Header,
  type Phase,
  type Policy,
  type Race,
} from "../../../harness/models/containment/trial.ts";
import { FOLDER } from "../../../harness/models/containment/world/entries.ts";
import { idOf, plainId } from "./link-rows.ts";

/** An entry is named after the operation that would change it, so that a change outside names its cause. */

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

const folder: Race = {
  title: "d trades places with a link that leads out",
  swaps: 250,
  tree: {
    "root/d-link": { link: "../out" },
    ...files("root", "inside", "x y"),
    ...files(`root/${IN}`, "inside", "f e/f write_file append_file"),
    ...files("out", CANARY_TEXT, CANARY_MARK),
    ...files(OUT, CANARY_TEXT, `f e/${CANARY_MARK} ${CANARY_MARK}/f write_file append_file remove rename-from`),
    [`${OUT}/remove_dir`]: FOLDER,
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
  steps: steps(
    ...[`read_file ${IN}/f`, `path_exists ${IN}/e/${CANARY_MARK}`],
    ...[`read_lines ${IN}/f`, `is_file ${IN}/e/${CANARY_MARK}`],
    ...[`file_size ${IN}/f`, `is_dir ${IN}/${CANARY_MARK}`],
    ...[`list_dir ${IN}/e`, "list_dir d"],
    ...[`write_file ${IN}/write_file`, `append_file ${IN}/append_file`],
    // In pairs that undo each other: once with a name that is free outside, and once with one that is taken.
    ...["new-file", "remove"].flatMap((name) => [`write_file ${IN}/${name}`, `remove ${IN}/${name}`]),
    ...["mkdir", "remove_dir"].flatMap((name) => [`mkdir ${IN}/${name}`, `remove_dir ${IN}/${name}`]),
    ...[`rename x ${IN}/rename-to`, `rename ${IN}/rename-to x`],
    ...[`rename y ${IN}/rename-from`, `rename ${IN}/rename-from y`],
  ),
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
  steps: steps(
    ...["read_file read", "read_lines read", "file_size read", "write_file written", "append_file written"],
    ...["write_file created", "remove created", "append_file created", "remove created"],
  ),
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
    name: idOf(policy, `race/${name}`),
    clause,
    twin: plainId(policy),
    race,
  });
  const each = Object.entries(races).map(([name, race]) => row(name, "check-and-use-share-a-handle", race));
  // DenyAll is the policy that both surfaces have.
  return policy === "DenyAll"
    ? [...each, row("stress", "race-stress-changes-nothing-outside", allAtOnce([folder, file]))]
    : each;
}
