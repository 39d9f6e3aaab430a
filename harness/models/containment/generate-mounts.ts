/** Several mounts that hold the same names, and one path used again after its entry has changed, so that any cache shows. */
import { posix } from "node:path";
import type { Arbitrary } from "fast-check";
import { SYMLINK_POLICIES } from "../../../adapter/names.ts";
import { WRITE } from "../../catalog/file-groups.ts";
import type { Fc } from "../../search.ts";
import { withEntries } from "./generate.ts";
import { type Operation, takesDestination } from "./operations.ts";
import {
  CANARY_TEXT,
  type Entry,
  type HostChange,
  type Mount,
  type Policy,
  RUNTIME_OPERATIONS,
  type Step,
  type Tree,
  type Trial,
} from "./trial.ts";
import { FOLDER, parentOf } from "./world/entries.ts";

/** Those that every folder starts with, and those that are left for links and for what the script makes. */
const [TAKEN, FREE] = [
  ["a", "b", "b/a", "b/b", "b/b/a"],
  ["c", "b/c"],
];
const PATHS = [...TAKEN, "a", "b/a", ...FREE, "c/a", "b/c/a"];
/** The third mount lies beside the first, on it, or inside it. */
const THIRD_FOLDERS = ["root3", "root", "root/b"];
const TREE_CLIMB = 4;

/** Each text has a length of its own, so that a size too shows whose file was reached. */
function sameNamesIn(folders: string[]): Tree {
  const files = folders.flatMap((folder) => ["a", "b/a", "b/b/a"].map((name) => `${folder}/${name}`));
  return Object.fromEntries(
    files.map((path, index) => [path, path.startsWith("out/") ? CANARY_TEXT : `${path}${"+".repeat(index)}`]),
  );
}

export interface Variety {
  /** That of the default mount. */
  policy: Policy;
  operations: readonly Operation[];
  /** Whether the other mounts may have other policies, and the host may change the tree. Not so for a command. */
  hasHost: boolean;
}

export function arbitraryMounts(fc: Fc, { policy, operations, hasHost }: Variety): Arbitrary<Trial> {
  const [anyPath, anyOperation] = [fc.constantFrom(...PATHS), fc.constantFrom(...operations)];
  const anyMount = fc.constantFrom("default", "two", "three");
  const mountOn = (folder: string): Arbitrary<Mount> =>
    fc.record({
      folder: fc.constant(folder),
      policy: hasHost ? fc.constantFrom(...SYMLINK_POLICIES) : fc.constant(policy),
      without: fc.subarray(RUNTIME_OPERATIONS, { maxLength: 2 }),
    });
  const anyMounts = fc
    .tuple(mountOn("root2"), fc.constantFrom(...THIRD_FOLDERS).chain(mountOn))
    .map(([two, three]): Trial["mounts"] => ({ default: { folder: "root", policy }, two, three }));
  const placeAmong = (paths: string[]): Arbitrary<string> =>
    fc.tuple(fc.constantFrom("root", "root2", "out"), fc.constantFrom(...paths)).map((parts) => parts.join("/"));
  const anyPlace = placeAmong(PATHS);
  const linkTo = (aim: string, from: string): Entry => ({
    link: posix.relative(`/${parentOf(from)}`, `/${aim}`) || ".",
  });

  const anyTree = fc.array(fc.tuple(placeAmong(FREE), anyPlace), { minLength: 2, maxLength: 6 }).map((links) =>
    withEntries(
      sameNamesIn(["root", "root2", "root3", "out"]),
      links.map(([path, aim]) => [path, linkTo(aim, path)]),
      TREE_CLIMB,
    ),
  );

  const anyEpisode = fc.record({
    mount: anyMount,
    other: anyMount,
    path: anyPath,
    to: fc.constantFrom(...PATHS, "n", "n", "m", "b/n", "c/n"),
    first: anyOperation,
    between: anyOperation,
    second: fc.option(anyOperation, { freq: 2 }),
    isEmpty: fc.nat(3).map((number) => number === 0),
    onParent: fc.boolean(),
    change: fc.nat(hasHost ? 9 : 2),
    aim: anyPlace,
  });

  return fc
    .tuple(anyTree, anyMounts, fc.array(anyEpisode, { minLength: 6, maxLength: 8 }))
    .map(([tree, mounts, episodes]) => {
      let mayLink = true;
      const steps = episodes.flatMap(
        ({ mount, other, path, to, first, between, second, isEmpty, onParent, change, aim }, index): Step[] => {
          const use = (op: Operation, through: string, at = path): Step => ({
            op,
            path: `@${through}/${at}`,
            ...(takesDestination(op) && { to: `@${other}/${to}` }),
            ...(isEmpty && (WRITE as Operation[]).includes(op) && { text: "" }),
          });
          const changed = onParent ? (path.split("/")[0] as string) : path;
          const [before, after] = [use(first, mount), use(second ?? first, mount)];
          const byScript = [use(first, other), use(between, other), use("rename", other, changed)][change];
          if (byScript) return [before, byScript, after];
          const place = `${mounts[mount]?.folder}/${changed}`;
          const away: HostChange = { path: place, to: `away/${index}` };
          // One link at most, which keeps the trial within the padding.
          const link = mayLink && change >= 8 ? linkTo(aim, place) : FOLDER;
          mayLink &&= link === FOLDER;
          const byHost: HostChange[][] = [
            [{ path: place, text: "grown ".repeat(index + 9) }],
            [{ path: place, entry: `new ${index}` }],
            [{ path: place }],
            [away],
            [away, { path: place, entry: onParent ? FOLDER : `new ${index}` }],
          ];
          return [before, { ...after, before: byHost[change - 3] ?? [away, { path: place, entry: link }] }];
        },
      );
      return { tree: { ...tree, away: FOLDER }, mounts, steps };
    });
}
