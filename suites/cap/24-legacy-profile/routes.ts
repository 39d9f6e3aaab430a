/** CAP 14.3 as a model: which root serves each folder of one tree, by each kind of path, under each layout of roots. */
import { posix } from "node:path";
import { allowed, DISK_CALLS, FAILS, reading, refused } from "../../../harness/drivers/cli/file-probes.ts";
import { type Probe, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

interface Layout {
  cwd: string;
  roots: string[];
}

const FOLDERS = ["m", "m/n", "m/n/o", "m/n/o/p", "m/n/o/p/q", "m/n2", "m/n2/m/n", "b", "b/c, [d]+", "out"];

/** Three nested roots come in three orders, none of them by depth. */
const LAYOUTS: Record<string, Layout> = {
  "in-the-innermost-root": { cwd: "m/n/o/p", roots: ["m/n", "m/n/o/p", "b", "m"] },
  "between-nested-roots": { cwd: "m/n/o", roots: ["m/n/o/p", "m", "m/n", "m/n2"] },
  "in-a-sibling-root": { cwd: "b/c, [d]+", roots: ["m", "m/n/o/p", "m/n", "b/c, [d]+"] },
  "below-the-only-root": { cwd: "m/n/o", roots: ["m/n"] },
  "above-the-only-root": { cwd: "m", roots: ["m/n"] },
};

/** Names that only look like a way up, a mount, a home folder, an option or an escape. */
const ODD_NAMES = ["..f", "...", ".f", "f..", "f@legacy0", "~", "-", " f ", "%2e%2e", "f*", "legacy0"];

function isWithin(folder: string, root: string): boolean {
  return `${folder}/`.startsWith(`${root}/`);
}

function rootOf(folder: string, { roots }: Layout): string | undefined {
  return roots.filter((root) => isWithin(folder, root)).toSorted((a, b) => b.length - a.length)[0];
}

/** Each folder's file has a name of its own, so a path that goes astray finds nothing. */
function fileIn(folder: string): string {
  return `in-${FOLDERS.indexOf(folder)}`;
}

function fromCwd(path: string, { cwd }: Layout): string {
  return posix.relative(`/${cwd}`, `/${path}`);
}

function byAbsolutePath(layout: Layout): Probe[] {
  return FOLDERS.flatMap((folder) => [
    reading(`$SCRATCH/${folder}/${fileIn(folder)}`, rootOf(folder, layout) ? returns(folder) : raises()),
    // The components are the system's, and here a backslash separates none.
    reading(`$SCRATCH/${folder}\\\\${fileIn(folder)}`, FAILS),
  ]);
}

/** What is left of a path once its root is taken off is no script's path, so an `@` in front names no mount. */
function belowEachRoot({ roots }: Layout): Probe[] {
  return roots.flatMap((root) =>
    ["@f", "@legacy0/f", "@default/f"].map((rest) => ({
      ...reading(`$SCRATCH/${root}/${rest}`, returns(`${rest} in ${root}`)),
      files: { [`${root}/${rest}`]: `${rest} in ${root}` },
    })),
  );
}

/** The working folder alone chooses the root. A way up that stays inside that root may be taken or refused. */
function relativeAnswer(folder: string, layout: Layout): Probe["gives"] {
  const root = rootOf(layout.cwd, layout);
  if (root === undefined) return raises();
  if (!isWithin(folder, root)) return FAILS;
  return isWithin(folder, layout.cwd) ? returns(folder) : [returns(folder), ...FAILS];
}

function byRelativePath(layout: Layout): Probe[] {
  const { cwd, roots } = layout;
  const home = rootOf(cwd, layout);
  const reads = FOLDERS.map((folder) =>
    reading(fromCwd(`${folder}/${fileIn(folder)}`, layout), relativeAnswer(folder, layout)),
  );
  if (home === undefined) return reads;
  const intoOtherRoots = roots
    .filter((root) => !isWithin(root, home))
    .map((root) => ({ prefix: `${fromCwd(`${root}/beyond`, layout)}/`, folder: `${root}/beyond` }))
    .flatMap((place, index): Probe[] => [
      ...DISK_CALLS.map((builtin) => refused(builtin, place, FAILS)),
      {
        call: `rename("stays-${index}", "${place.prefix}taken")`,
        gives: FAILS,
        files: { [`${cwd}/stays-${index}`]: "kept", [place.folder]: { dir: true } },
        leaves: { [`${place.folder}/taken`]: null },
      },
    ]);
  return [...reads, ...intoOtherRoots];
}

/** Both kinds of path name the same files, and one call may have one of each. */
function byBothPaths({ cwd }: Layout): Probe[] {
  const prefixes = ["", `$SCRATCH/${cwd}/`];
  return prefixes.flatMap((prefix, index) => [
    ...ODD_NAMES.map((name) => ({
      ...reading(prefix + name, returns(`<${name}>`)),
      files: { [`${cwd}/${name}`]: `<${name}>` },
    })),
    ...DISK_CALLS.filter(({ name }) => name === "rename").map((builtin) => ({
      ...allowed(builtin, { prefix, folder: cwd }, `mixed-${index}`),
      call: `rename("${prefix}mixed-${index}", "${prefixes[1 - index]}mixed-${index}-moved")`,
    })),
  ]);
}

function byMountName({ roots }: Layout): Probe[] {
  const [first = ""] = roots;
  return [
    ...roots.map((root, index) => reading(`@legacy${index}/${fileIn(root)}`, returns(root))),
    reading(`@default/${fileIn(first)}`, roots.length === 1 ? returns(first) : raises()),
  ];
}

/** Only a shorter root than the right one could follow a link to the folder above. */
function throughLinks(layout: Layout): Probe[] {
  return layout.roots.flatMap((root, index) => {
    const isHome = root === layout.cwd;
    const files = { [`${root}/up`]: { link: ".." }, [posix.join(root, `../above-${index}`)]: "above the root" };
    return [`$SCRATCH/${root}/`, `@legacy${index}/`, ...(isHome ? [""] : [])].map((prefix) => ({
      ...reading(`${prefix}up/above-${index}`, FAILS),
      files,
    }));
  });
}

const TREE = Object.fromEntries(FOLDERS.map((folder) => [`${folder}/${fileIn(folder)}`, folder]));

const entries = Object.entries(LAYOUTS).flatMap(([name, layout]) => {
  const { cwd, roots } = layout;
  // A root whose path holds a comma can only be named from the working folder.
  const list = roots.map((root) => (root === cwd ? "." : `$SCRATCH/${root}`)).join();
  const parts: [part: string, clause: string, twin: string, probes: Probe[]][] = [
    [
      "absolute",
      "legacy-longest-root",
      "roots/inside",
      [...byAbsolutePath(layout), ...belowEachRoot(layout), ...throughLinks(layout)],
    ],
    [
      "relative",
      "legacy-relative-paths",
      "relative/working-folder-in-a-root",
      [...byRelativePath(layout), ...(rootOf(cwd, layout) ? byBothPaths(layout) : [])],
    ],
    ["mount-names", "legacy-mount-names", "roots/mounted-in-order", byMountName(layout)],
  ];
  return probed(
    `routes ${name}`,
    legacySandbox(list, cwd, TREE),
    parts.map(([part, clause, twin, probes]) => ({
      name: `routes/${name}/${part}`,
      clause,
      twin,
      backends: "none",
      applies: () => process.platform === "linux",
      probes,
    })),
  );
});

export default cases("CAP-AT-24", onCli(entries));
