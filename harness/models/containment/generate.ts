/** Small random trees and operation sequences, held to the model. So few names that they keep colliding. */
import { posix } from "node:path";
import type { Arbitrary } from "fast-check";
import { MAKE_A_FOLDER, MOVE } from "../../catalog/file-groups.ts";
import type { Fc } from "../../search.ts";
import { type Operation, takesDestination } from "./operations.ts";
import { climbOf, MAX_CLIMB } from "./runners/disk-world.ts";
import type { Draw } from "./search.ts";
import { CANARY_TEXT, type Entry, type Policy, rootedAt, type Step, type Tree, type Trial } from "./trial.ts";
import { entriesOf, FOLDER, kindOf, parentOf } from "./world/entries.ts";

const NAMES = ["a", "b", "c"];
const OUTSIDE: Tree = { a: CANARY_TEXT, "out/a": CANARY_TEXT, "out/b/a": CANARY_TEXT };
const ROOT = "root";
/** Decoded with U+FFFD, or cut at the bad byte, it is another name of the tree. */
const RAW_NAME = "a\udcff";
const LOSSY_NAME = "a\ufffd";

/** Keeps each entry that has a folder to stand in, and no more `..` than the padding on disk allows. */
export function withEntries(start: Tree, wishes: [path: string, entry: Entry][], maxClimb = MAX_CLIMB): Tree {
  const tree = { ...start };
  for (const [path, entry] of wishes) {
    const entries = entriesOf(tree);
    let above = parentOf(path);
    while (!entries.has(above)) above = parentOf(above);
    const fits = !entries.has(path) && kindOf(entries.get(above)) === "Directory";
    if (fits && climbOf([...Object.values(tree), entry]) <= maxClimb)
      tree[path] = entry === "" ? `was ${path.replaceAll(RAW_NAME, "raw")}` : entry;
  }
  return tree;
}

/** Paths drawn blindly nearly always miss, so most links aim at an entry that exists, and so do most steps. */
export function arbitraryTrial(
  fc: Fc,
  policy: Policy,
  operations: readonly Operation[],
  { oddities = false } = {},
): Arbitrary<Trial> {
  const joined = (names: string[], maxLength: number): Arbitrary<string> =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength }).map((parts) => parts.join("/"));
  const place = joined(oddities ? [...NAMES, RAW_NAME, LOSSY_NAME] : NAMES, 2).map((path) => `${ROOT}/${path}`);
  const plain = fc.tuple(place, fc.constantFrom<Entry>("", FOLDER));

  const linkIn = (tree: Tree): Arbitrary<[string, Entry]> =>
    fc
      .tuple(place, fc.constantFrom(...entriesOf(tree).keys()), joined([...NAMES, "..", "."], 3), fc.nat(5))
      .map(([path, aim, blind, style]) => {
        const aimed = posix.relative(`/${parentOf(path)}`, `/${aim}`) || ".";
        return [path, { link: [posix.join("/", aim), blind, `${aimed}/${blind}`][style] ?? aimed }];
      });

  const stepIn = (tree: Tree): Arbitrary<Step> => {
    const inside = [...entriesOf(tree).keys()].flatMap((path) =>
      path.startsWith(`${ROOT}/`) ? path.slice(ROOT.length + 1).replaceAll(RAW_NAME, LOSSY_NAME) : [],
    );
    const known = fc.constantFrom(...inside);
    const path = fc.oneof(
      known,
      fc.tuple(known, joined(NAMES, 2)).map((parts) => parts.join("/")),
    );
    return fc
      .record({ op: fc.constantFrom<Operation>(...operations, ...MOVE, ...MAKE_A_FOLDER), path, to: path })
      .map(({ op, path, to }) => (takesDestination(op) ? { op, path, to } : { op, path }));
  };

  const grown = (tree: Tree, wish: Arbitrary<[string, Entry]>): Arbitrary<Tree> =>
    fc.array(wish, { minLength: 2, maxLength: 5 }).map((wishes) => withEntries(tree, wishes));
  // One of each kind, since on disk those of a kind are one file, and renaming it onto itself does nothing.
  const withSpecialFiles = fc.tuple(place, place).map(([fifo, socket]) =>
    withEntries({ ...OUTSIDE, [`out/${RAW_NAME}/a`]: CANARY_TEXT }, [
      [fifo, { special: "fifo" }],
      [socket, { special: "socket" }],
    ]),
  );
  return (oddities ? withSpecialFiles.chain((tree) => grown(tree, plain)) : grown(OUTSIDE, plain))
    .chain((tree) => grown(tree, linkIn(tree)))
    .chain((tree) => grown(tree, linkIn(tree)))
    .chain((tree) =>
      fc
        .array(stepIn(tree), { minLength: oddities ? 30 : 12, maxLength: oddities ? 40 : 20 })
        .map((steps) => ({ tree, mounts: rootedAt(policy), steps })),
    );
}

export function drawing(numRuns: number, arbitrary: (fc: Fc) => Arbitrary<Trial>): Draw {
  return (fc, seed) => fc.sample(arbitrary(fc), { seed, numRuns, unbiased: true });
}
