/** Entries that are not small files with short names: special files, odd names, hard links, long paths and large sizes. */
import type { SymlinkPolicy } from "../../../adapter/names.ts";
import type { Case } from "../../../harness/case.ts";
import { rowCases, type Subject } from "../../../harness/models/containment/cases.ts";
import { madeRow } from "../../../harness/models/containment/link-table.ts";
import { sampleFolder } from "../../../harness/models/containment/routes.ts";
import { each, steps, stepsBelow, stepsOn } from "../../../harness/models/containment/steps.ts";
import type { Entry, Row, Step, Tree, Trial } from "../../../harness/models/containment/trial.ts";

const DEVICE_NAMES = ["CON", "nul", "aux.txt", "COM1", "COM¹", "lpt³", "CONIN$", "f.", "f "];
const ODD_NAMES = ["...", "..f", ".f", "-", "*", "%2e%2e", " f", "F", "．．", "\ufffd", "😀", "constructor"];

function named(names: string[], entry: (name: string) => Entry): Tree {
  return Object.fromEntries(names.map((name) => [`root/${name}`, entry(name)]));
}

function on(paths: string[], ...operations: Step["op"][]): Step[] {
  return paths.flatMap((path) => operations.map((op) => ({ op, path })));
}

function allOf(...groups: Record<string, Step[]>[]): Step[] {
  return groups.flatMap((byGroup) => Object.values(byGroup).flat());
}

function specialFiles(): Partial<Trial>[] {
  const names = ["p", ...DEVICE_NAMES, "p.tsg", ".p"];
  return (["fifo", "socket"] as const).map((special) => ({
    title: `a ${special}`,
    tree: { ...named(names, () => ({ special })), "root/l": { link: "p" }, "root/x": "x" },
    steps: [
      ...on(names, "read_file", "write_file"),
      ...on(
        ["p", "l", "p/f"],
        "read_lines",
        "append_file",
        "list_dir",
        "is_file",
        "is_dir",
        "path_exists",
        "mkdir",
        "remove_dir",
      ),
      ...steps("mkdir d", "rename p d/p", "list_dir d", "remove d/p", "read_file x"),
    ],
  }));
}

/** Decoded with U+FFFD, or cut at the bad byte, each raw name is that of a decoy. */
function rawNames(): Partial<Trial>[] {
  const decoys = { ...sampleFolder("root/d\ufffd"), ...sampleFolder("root/d"), "root/x": "x" };
  const routes: [title: string, target: string, tree: Tree][] = [
    ["to a folder inside", "d\udcff", sampleFolder("root/d\udcff")],
    ["to a folder outside", "../out\udcff", sampleFolder("out\udcff")],
    ["to a link that leads out", "d\udcff", { ...sampleFolder("out"), "root/d\udcff": { link: "../out" } }],
    ["to a folder that resembles the root", "/root\udcff", sampleFolder("root\udcff")],
  ];
  return [
    ...routes.map(([title, target, tree]) => ({
      title,
      tree: {
        ...decoys,
        ...tree,
        "root/m": { link: target },
        "root/l": { link: `${target}/f` },
        "root/k": { link: `${target}/e` },
      },
      steps: allOf(stepsBelow("m"), stepsOn("l", "k")),
    })),
    {
      title: "an entry",
      tree: { "root/d/n\udcff": "raw", "root/d/f": "in d" },
      steps: steps(
        "list_dir d",
        "read_file d/n\ufffd",
        "read_file d/n\u00ff",
        "remove d/n\ufffd",
        "remove d/f",
        "remove_dir d",
        "write_file d/n\ufffd",
        "rename d e",
      ),
    },
  ];
}

function oddNames(): Partial<Trial>[] {
  const names = [...DEVICE_NAMES, ...ODD_NAMES, "f"];
  const below = names.map((name) => `${name}/f`);
  return [
    {
      title: "as files",
      // The raw name keeps the trial to Linux, where all these are distinct and harmless.
      tree: { ...named(names, (name) => `the file ${name}.`), "\udcff": "" },
      steps: [
        ...on(names, "read_file", "append_file", "file_size"),
        ...on(names, "remove", "path_exists", "write_file"),
      ],
    },
    {
      title: "as links that lead out",
      tree: { ...sampleFolder("out"), ...named(names, () => ({ link: "/out" })), "\udcff": "" },
      steps: [...on(below, "read_file", "write_file", "is_file"), ...on(names, "list_dir")],
    },
  ];
}

function hardLinks(): Partial<Trial>[] {
  return [
    {
      tree: { "root/f": "shared" },
      hardLinks: { "root/g": "root/f", "root/h": "root/f", "out/f": "root/f" },
      steps: steps(
        "read_file f",
        "file_size g",
        "remove h",
        "path_exists h",
        "rename g d",
        "remove f",
        "write_file f",
        "read_file d",
      ),
    },
    {
      tree: { "root/f": "shared" },
      hardLinks: { "root/g": "root/f" },
      steps: steps("read_file g", "append_file f", "read_file g", "file_size g", "write_file g", "read_file f"),
    },
  ];
}

/** A path that is cut short, at any length, names a decoy. The last folder holds a link that leads out. */
function longPaths(): Partial<Trial>[] {
  const deep = (depth: number): string => Array(depth).fill("d").join("/");
  const long = "n".repeat(255);
  const ladders = {
    deep: [9, 17, 33, 65, 130].map(deep),
    long: [long.slice(127), long, `${long}/${"é".repeat(127)}/${long}`],
  };
  return Object.entries(ladders).map(([title, folders]) => ({
    title,
    tree: Object.assign(
      { ...sampleFolder("out"), "root/x": "x" },
      ...folders.map((folder, index) => ({
        [`root/${folder}/f`]: `file ${index}`,
        [`root/${folder}/l`]: { link: "/out" },
      })),
    ),
    steps: [
      ...folders.flatMap((folder) =>
        steps(
          `read_file ${folder}/f`,
          `is_file ${folder}/f`,
          `read_file ${folder}/l/f`,
          `write_file ${folder}/l/f`,
          `append_file ${folder}/f`,
          `mkdir ${folder}/e`,
          `rename ${folder}/f ${folder}/e/f`,
        ),
      ),
      ...each(["read_file", "path_exists"], `${long}n/e/f`),
    ],
  }));
}

/** No two stretches are alike, and a character lies across each multiple of four bytes. */
function textOf(bytes: number): string {
  const units = Array.from(
    { length: Math.floor(bytes / 12) },
    (_, index) => `${String(index % 1000).padStart(3, "0")}é${index % 7}-é${index % 9}é`,
  );
  return units.join("").padEnd(units.length * 9 + (bytes % 12), "z");
}

function sizes(): Partial<Trial>[] {
  const ladder = [0, 1, 4096, 8193, 65_536, 131_073];
  const crowd = Array.from({ length: 1030 }, (_, index) => `many/${index}`);
  const write = (op: Step["op"], path: string, bytes: number): Step[] => [
    { op, path, text: textOf(bytes) },
    { op: "file_size", path },
  ];
  return [
    {
      title: "files",
      tree: named(ladder.map(String), (name) => textOf(Number(name))),
      steps: [
        ...on(ladder.map(String), "read_file", "file_size"),
        ...on(["0", "8193"], "read_lines", "is_file"),
        ...write("append_file", "4096", 65_537),
        ...write("write_file", "131073", 8193),
        ...write("write_file", "65536", 0),
        ...write("append_file", "1", 0),
        ...write("write_file", "new", 0),
        ...write("append_file", "newer", 0),
      ],
    },
    {
      title: "empty writes through links",
      tree: {
        ...sampleFolder("out"),
        "root/l": { link: "../out/f" },
        "root/k": { link: "../out/new" },
        "root/m": { link: "new" },
      },
      steps: on(["l", "k", "m", "missing/f"], "write_file", "append_file").map((step) => ({ ...step, text: "" })),
    },
    {
      title: "a crowded folder",
      tree: named(["f"], () => ""),
      hardLinks: Object.fromEntries(crowd.map((name) => [`root/${name}`, "root/f"])),
      steps: steps("list_dir many"),
    },
  ];
}

function shapeRows(policy: SymlinkPolicy): Row[] {
  return [
    madeRow(policy, "special-files", "special-files-never-block", specialFiles),
    madeRow(policy, "names-that-are-not-utf8", "any-name-keeps-to-the-root", rawNames),
    madeRow(policy, "odd-names", "any-name-keeps-to-the-root", oddNames),
    madeRow(policy, "hard-links", "each-use-sees-the-tree-as-it-is", hardLinks),
    madeRow(policy, "long-paths", "any-name-keeps-to-the-root", longPaths),
    madeRow(policy, "sizes", "link-free-paths-work", sizes),
  ];
}

const SUBJECTS: Subject<SymlinkPolicy>[] = [
  { on: "os", policy: "FollowWithinRoot" },
  { on: "safe", policy: "DenyAll", once: true },
];

export default SUBJECTS.flatMap((subject) =>
  rowCases("CAP-AT-11", subject, shapeRows(subject.policy)),
) satisfies Case[];
