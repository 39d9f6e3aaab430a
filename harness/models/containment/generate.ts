/** Small random trees and operation sequences, held to the model. So few names that they keep colliding. */
import { posix } from "node:path";
import type { Arbitrary } from "fast-check";
import type { Tree, TreeEntry } from "../../../fakes/tree.ts";
import type { Verdict } from "../../case.ts";
import { MAKE_A_FOLDER, MOVE } from "../../catalog/file-groups.ts";
import { type Effort, type Fc, rounds } from "../../search.ts";
import { type Failure, failures, verdictOn } from "./check.ts";
import { type Operation, takesDestination } from "./operations.ts";
import { climbOf, MAX_CLIMB } from "./runners/disk-world.ts";
import { CANARY_TEXT, type Policy, type Runner, rootedAt, type Step, type Trial, type WithRunner } from "./trial.ts";
import { entriesOf, FOLDER, kindOf, parentOf } from "./world/entries.ts";

const NAMES = ["a", "b", "c"];
const OUTSIDE: Tree = { a: CANARY_TEXT, "out/a": CANARY_TEXT, "out/b/a": CANARY_TEXT };
const ROOT = "root";

/** Keeps each entry that has a folder to stand in, and no more `..` than the padding on disk allows. */
function withEntries(start: Tree, wishes: [path: string, entry: TreeEntry][]): Tree {
  const tree = { ...start };
  for (const [path, entry] of wishes) {
    const entries = entriesOf(tree);
    let above = parentOf(path);
    while (!entries.has(above)) above = parentOf(above);
    const fits = !entries.has(path) && kindOf(entries.get(above)) === "Directory";
    if (fits && climbOf({ ...tree, entry }) <= MAX_CLIMB) tree[path] = entry === "" ? `was ${path}` : entry;
  }
  return tree;
}

/** Paths drawn blindly nearly always miss, so most links aim at an entry that exists, and so do most steps. */
export function arbitraryTrial(fc: Fc, policy: Policy, operations: readonly Operation[]): Arbitrary<Trial> {
  const joined = (names: string[], maxLength: number): Arbitrary<string> =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength }).map((parts) => parts.join("/"));
  const place = joined(NAMES, 2).map((path) => `${ROOT}/${path}`);
  const plain = fc.tuple(place, fc.constantFrom<TreeEntry>("", FOLDER));

  const linkIn = (tree: Tree): Arbitrary<[string, TreeEntry]> =>
    fc
      .tuple(place, fc.constantFrom(...entriesOf(tree).keys()), joined([...NAMES, "..", "."], 3), fc.nat(5))
      .map(([path, aim, blind, style]) => {
        const aimed = posix.relative(`/${parentOf(path)}`, `/${aim}`) || ".";
        return [path, { link: [posix.join("/", aim), blind, `${aimed}/${blind}`][style] ?? aimed }];
      });

  const stepIn = (tree: Tree): Arbitrary<Step> => {
    const inside = [...entriesOf(tree).keys()].flatMap((path) =>
      path.startsWith(`${ROOT}/`) ? path.slice(ROOT.length + 1) : [],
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

  const grown = (tree: Tree, wish: Arbitrary<[string, TreeEntry]>): Arbitrary<Tree> =>
    fc.array(wish, { minLength: 2, maxLength: 5 }).map((wishes) => withEntries(tree, wishes));
  return grown(OUTSIDE, plain)
    .chain((tree) => grown(tree, linkIn(tree)))
    .chain((tree) => grown(tree, linkIn(tree)))
    .chain((tree) =>
      fc
        .array(stepIn(tree), { minLength: 12, maxLength: 20 })
        .map((steps) => ({ tree, mounts: rootedAt(policy), steps })),
    );
}

function simpler(trial: Trial): Trial[] {
  const { steps, tree } = trial;
  const without = (path: string): Tree => Object.fromEntries(Object.entries(tree).filter(([other]) => other !== path));
  return [
    ...(steps.length > 1 ? steps.map((step) => ({ ...trial, steps: [step] })) : []),
    ...(steps.length > 2 ? steps.map((_, index) => ({ ...trial, steps: steps.toSpliced(index, 1) })) : []),
    ...Object.keys(tree).map((path) => ({ ...trial, tree: without(path) })),
  ];
}

/** Tries all the next smaller trials at once, where fast-check would start a command for each. */
async function shrunk(runner: Runner, failure: Failure): Promise<Failure> {
  const [smaller] = await failures(runner, simpler(failure.trial));
  return smaller ? shrunk(runner, smaller) : failure;
}

export interface Search extends Effort {
  policy: Policy;
  operations: readonly Operation[];
  /** How many trials at default settings, and in each further round of `stressSeconds`. */
  runs: number;
}

/** A failure comes with the smallest trial that shows it. */
export async function search(
  withRunner: WithRunner,
  { policy, operations, runs, ...effort }: Search,
): Promise<[Verdict, Trial?]> {
  const fc = await import("fast-check");
  const arbitrary = arbitraryTrial(fc, policy, operations);
  for (const seed of rounds(effort)) {
    let smallest: Failure | undefined;
    const verdict = await withRunner(async (runner) => {
      const [first] = await failures(runner, fc.sample(arbitrary, { seed, numRuns: runs, unbiased: true }));
      smallest = first && (await shrunk(runner, first));
      return verdictOn(runner, smallest ? [smallest] : []);
    });
    if (verdict.status !== "pass") return [verdict, smallest?.trial];
  }
  return [{ status: "pass" }];
}
