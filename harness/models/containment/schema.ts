/** A row of a table of kind `containment`. It refuses any trial that could reach beyond its scratch folder. */
import * as z from "zod";
import { SYMLINK_POLICIES } from "../../../adapter/names.ts";
import { hasRawBytes, pathFrom, systemPath } from "../../disk.ts";
import { Header } from "../../header.ts";
import { BUILTINS, takesDestination } from "./operations.ts";
import { climbOf, MAX_CLIMB, PADDING } from "./runners/disk-world.ts";
import {
  hostChangesIn,
  operationsOf,
  RUNNER_NAMES,
  RUNTIME_OPERATIONS,
  routeOf,
  type Trial as TrialData,
} from "./trial.ts";
import { kindOf, parentOf, TOP } from "./world/entries.ts";
import { startingWorld } from "./world/permitted.ts";

function isPlain(name: string): boolean {
  return (
    !name.startsWith(PADDING) && !/^\.{0,2}$|[\\:,\0]/.test(name) && pathFrom(Buffer.from(systemPath(name))) === name
  );
}

function isPlainPath(path: string): boolean {
  return path.split("/").every(isPlain);
}

const PLAIN_PATH = `a path is plain names joined by /, none of them . or .., or starting with ${PADDING}`;
const Path = z.string().refine(isPlainPath, { error: PLAIN_PATH });
const Target = z
  .string()
  .min(1)
  .refine((target) => target.split("/").every((name) => /^\.{0,2}$/.test(name) || isPlain(name)), {
    error: `a link's target or a path holds no backslash, colon or comma, and no name starting with ${PADDING}`,
  });
const Entry = z.union([
  z.string(),
  z.strictObject({ link: Target }),
  z.strictObject({ dir: z.literal(true) }),
  z.strictObject({ special: z.enum(["fifo", "socket"]) }),
]);
const Tree = z.record(Path, Entry);

const HostChange = z.union([
  z.strictObject({ path: Path, to: Path }),
  z.strictObject({ path: Path, text: z.string() }),
  z.strictObject({ path: Path, entry: Entry.optional() }),
]);

const Step = z
  .strictObject({
    op: z.enum([...BUILTINS, "remove_tree", "import"]),
    path: Target,
    to: Target.optional(),
    text: z.string().optional(),
    before: z.array(HostChange).optional(),
  })
  .refine(({ op, to }) => takesDestination(op) === (to !== undefined), { error: "rename, and nothing else, has `to`" });

const MountName = z.string().regex(/^[A-Za-z][\w-]{0,23}$/);
const Mount = z
  .strictObject({
    folder: Path,
    policy: z.enum([...SYMLINK_POLICIES, "any"]),
    without: z.array(z.enum(RUNTIME_OPERATIONS)).optional(),
    withoutDelete: z.boolean().optional(),
    withRecursiveDelete: z.boolean().optional(),
  })
  .refine((mount) => operationsOf(mount).length > 0, { error: "a mount needs an operation" });

function problemWithPath({ cwd, mounts, importRoots }: TrialData, op: string, path: string): string | undefined {
  if (hasRawBytes(path)) return "a script cannot write a name that is not UTF-8";
  if (cwd !== undefined) return path.startsWith("@") ? "with cwd, a path names no mount" : undefined;
  if (!isPlainPath(path)) return PLAIN_PATH;
  const { mount, names } = routeOf(path);
  const isBelow = Object.hasOwn((op === "import" && importRoots) || mounts, mount) && names.length > 0;
  return isBelow ? undefined : `${path} is below none of its mounts`;
}

function problemWith(trial: TrialData): string | undefined {
  const { mounts, steps, cwd = TOP, importRoots = {}, hardLinks = {} } = trial;
  const tree = { ...trial.tree, ...trial.alike };
  const { entries } = startingWorld({ ...trial, tree });
  const paths = steps.flatMap(({ op, path, to }) => [path, to ?? path].map((each) => ({ op, path: each })));
  const badPath = paths.map(({ op, path }) => problemWithPath(trial, op, path)).find(Boolean);
  if (badPath) return badPath;
  const placed = hostChangesIn(trial).map(({ entry = "" }) => entry);
  const farthest = Math.max(...paths.map(({ path }) => climbOf([{ link: path }])));
  if (climbOf([...Object.values(tree), ...placed]) + farthest > MAX_CLIMB) {
    return `its links and a path hold more than ${MAX_CLIMB} of ..`;
  }
  const roots = [...Object.values(mounts).map(({ folder }) => folder), ...Object.values(importRoots), cwd];
  const notFolder = [...[...entries.keys()].map(parentOf), ...roots].find(
    (path) => kindOf(entries.get(path)) !== "Directory",
  );
  if (notFolder !== undefined) return `${notFolder} must be a folder`;
  const [badLink] =
    Object.entries(hardLinks).find(([name, file]) => name in tree || typeof tree[file] !== "string") ?? [];
  if (badLink !== undefined) return `${badLink} must be a new name for a file`;
  const absent = trial.exchange?.find((path) => !entries.has(`${mounts.default?.folder}/${path}`));
  return absent && `the default mount has no ${absent} to exchange`;
}

const Trial = z
  .strictObject({
    title: z.string().optional(),
    tree: Tree,
    mounts: z.record(MountName, Mount),
    hardLinks: z.record(Path, Path).optional(),
    importRoots: z.record(MountName, Path).optional(),
    cwd: z.union([z.literal(TOP), Path]).optional(),
    variant: z.enum(["case-folding", "secure-resolution-unsupported"]).optional(),
    steps: z.array(Step).min(1).max(1000),
    alike: Tree.optional(),
    exchange: z.tuple([Path, Path]).optional(),
  })
  .superRefine(
    (trial, context) => {
      const problem = problemWith(trial);
      if (problem) context.addIssue(problem);
    },
    { when: ({ issues }) => issues.length === 0 },
  );

/** The safe profile's policy is fixed, the legacy profile's is open, and only a fake has variants or can be paused. */
function suits(on: (typeof RUNNER_NAMES)[number], { mounts, variant, exchange }: TrialData): boolean {
  const fixed = { os: undefined, fake: undefined, safe: "DenyAll", legacy: "any" }[on];
  return (
    (on === "fake" || !(variant || exchange)) &&
    Object.values(mounts).every(({ policy }) => policy === (fixed ?? policy))
  );
}

/** What only some runners can do. */
function canRun(on: (typeof RUNNER_NAMES)[number], trial: TrialData): boolean {
  const { tree, alike, steps, hardLinks, importRoots, cwd } = trial;
  const isSpecial = Object.values({ ...tree, ...alike }).some((entry) => kindOf(entry) === "Other");
  return (
    (on !== "fake" || !(isSpecial || hardLinks)) &&
    (on === "os" || hostChangesIn(trial).length === 0) &&
    (on !== "safe" || !Object.values(trial.mounts).some((mount) => mount.withRecursiveDelete)) &&
    (on === "legacy" || cwd === undefined) &&
    (importRoots ? on === "safe" : on === "legacy" || steps.every(({ op }) => op !== "import"))
  );
}

export const TableRow = Header.extend({ on: z.enum(RUNNER_NAMES), trials: z.array(Trial).min(1) })
  .refine(({ on, trials }) => trials.every((trial) => suits(on, trial)), {
    error: "on safe every policy is DenyAll, on legacy it is any, and only fake takes variant or exchange",
  })
  .refine(({ on, trials }) => trials.every((trial) => canRun(on, trial)), {
    error:
      "only os takes before, only legacy cwd, and only safe importRoots; import needs those or legacy; fake has no special files or hard links, and safe no RecursiveDelete",
  });
