/** Host paths under the legacy profile: absolute and relative, with detours, from each place that the working folder can have. */
import { posix } from "node:path";
import type { Arbitrary } from "fast-check";
import { MAKE_A_FOLDER } from "../../catalog/file-groups.ts";
import type { Fc } from "../../search.ts";
import { BUILTINS, FACTS, type Operation, takesDestination } from "./operations.ts";
import { sampleFolder } from "./routes.ts";
import { climbOf, MAX_CLIMB } from "./runners/disk-world.ts";
import type { Draw } from "./search.ts";
import { CANARY_MARK, CANARY_TEXT, type Step, type Tree, type Trial } from "./trial.ts";
import { TOP } from "./world/entries.ts";

export interface Layout {
  cwd: string;
  roots: string[];
}

export const LAYOUTS = {
  "at the root": { cwd: "root", roots: ["root"] },
  "inside a nested root": { cwd: "root/d/e", roots: ["other", "root/d", "root"] },
  "above the roots": { cwd: TOP, roots: ["root", "other"] },
  "beside a root": { cwd: "out", roots: ["root", "root/d"] },
} satisfies Record<string, Layout>;

/** `root2` is never a root, and only resembles one. */
const FOLDERS = ["root", "root", "root/d", "other", "out", "root2", TOP];
const NAMES = ["f", "e", "made", "z"];
const LINKS: Tree = {
  "root/l": { link: "../out" },
  "root/k": { link: "/out/f" },
  "root/m": { link: "d/e" },
  "root/n": { link: "/out/made" },
  "out/l": { link: "/root/d" },
};

export function legacyTrial({ cwd, roots }: Layout, steps: Step[], more: Tree = {}): Trial {
  const other: Tree = roots.includes("other") ? { "other/f": "in other" } : {};
  const samples = FOLDERS.flatMap((folder) => Object.entries(sampleFolder(folder === TOP ? "" : folder)));
  return {
    tree: { ...Object.fromEntries(samples), ...other, [`out/${CANARY_MARK}`]: CANARY_TEXT, ...more },
    mounts: Object.fromEntries(roots.map((folder, index) => [`legacy${index}`, { folder, policy: "any" }])),
    cwd,
    steps,
  };
}

function between(from: string, to: string): string {
  return posix.relative(`/${from}`, `/${to}`) || ".";
}

function arbitrarySpellings(fc: Fc, layout: Layout, links: Tree): Arbitrary<Trial> {
  const ordinary = fc
    .tuple(fc.constantFrom(...FOLDERS), fc.constantFrom(...NAMES))
    .map((names) => posix.join(...names));
  const linked = Object.keys(links).flatMap((link) => [link, `${link}/f`, `${link}/made`]);
  const anyPlace = linked.length > 0 ? fc.oneof(ordinary, fc.constantFrom(...linked)) : ordinary;
  const direct = (place: string, isAbsolute: boolean): string =>
    isAbsolute ? posix.join("/", place) : between(layout.cwd, place);

  const plainPath = fc
    .tuple(fc.constantFrom(...layout.roots), fc.constantFrom("f", "p", "q", "p/f"), fc.boolean())
    .map(([root, name, isAbsolute]) => {
      const relative = direct(`${root}/${name}`, false);
      return direct(`${root}/${name}`, isAbsolute || relative.startsWith("..") || layout.cwd === TOP);
    });
  const oddPath = fc
    .record({
      place: fc.oneof({ weight: 5, arbitrary: anyPlace }, fc.constantFrom(...FOLDERS)),
      via: fc.option(anyPlace, { freq: 2 }),
      isAbsolute: fc.boolean(),
      filler: fc.constantFrom("/", "/", "/", "/./", "//", "/made/../"),
      position: fc.nat(),
      ending: fc.constantFrom("", "", "", "", "/", "/."),
    })
    .map(({ place, via, isAbsolute, filler, position, ending }) => {
      const path = via === null ? direct(place, isAbsolute) : `${direct(via, isAbsolute)}/${between(via, place)}`;
      const [first, ...rest] = path.split("/");
      return (
        first + rest.map((name, index) => (index === position % rest.length ? filler : "/") + name).join("") + ending
      );
    })
    .filter((path) => climbOf([{ link: path }, ...Object.values(links)]) <= MAX_CLIMB);

  const stepsOf = (operations: Operation[], anyPath: Arbitrary<string>, length: number): Arbitrary<Step[]> =>
    fc.array(
      fc
        .record({ op: fc.constantFrom(...operations), path: anyPath, to: anyPath })
        .map(({ op, path, to }) => (takesDestination(op) ? { op, path, to } : { op, path })),
      { minLength: length, maxLength: length },
    );
  const [looks, changes] = [BUILTINS.filter((op) => !FACTS[op].effect), BUILTINS.filter((op) => FACTS[op].effect)];
  // After a change through an odd path the model cannot know the inside, so those come last.
  return fc
    .tuple(
      stepsOf(looks, oddPath, 100),
      stepsOf(BUILTINS, plainPath, 30),
      stepsOf([...changes, ...MAKE_A_FOLDER], oddPath, 150),
    )
    .map((parts) => legacyTrial(layout, parts.flat(), links));
}

/** One long trial for each layout, since each needs a process of its own. */
export function drawSpellings(layouts: Layout[], { withLinks }: { withLinks: boolean }): Draw {
  return (fc, seed) =>
    layouts.flatMap((layout, index) =>
      fc.sample(arbitrarySpellings(fc, layout, withLinks ? LINKS : {}), {
        seed: seed + index,
        numRuns: 1,
        unbiased: true,
      }),
    );
}
