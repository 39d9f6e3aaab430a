/** A row of a table of kind `containment`. It refuses any trial that could reach beyond its scratch folder. */
import * as z from "zod";
import { SYMLINK_POLICIES } from "../../../adapter/names.ts";
import { Header } from "../../header.ts";
import { BUILTINS, takesDestination } from "./operations.ts";
import { climbOf, MAX_CLIMB, PADDING } from "./runners/disk-world.ts";
import { RUNNER_NAMES, routeOf, type Trial as TrialData } from "./trial.ts";
import { kindOf, parentOf } from "./world/entries.ts";
import { startingWorld } from "./world/permitted.ts";

function isPlain(name: string): boolean {
  return !name.startsWith(PADDING) && !/^\.{0,2}$|[\\:,\0]/.test(name);
}

const Path = z.string().refine((path) => path.split("/").every(isPlain), {
  error: `a path is plain names joined by /, none of them . or .., or starting with ${PADDING}`,
});
const Target = z
  .string()
  .min(1)
  .refine((target) => target.split("/").every((name) => /^\.{0,2}$/.test(name) || isPlain(name)), {
    error: `a link's target holds no backslash, colon or comma, and no name starting with ${PADDING}`,
  });
const Tree = z.record(
  Path,
  z.union([z.string(), z.strictObject({ link: Target }), z.strictObject({ dir: z.literal(true) })]),
);

const Step = z
  .strictObject({ op: z.enum(BUILTINS), path: Path, to: Path.optional() })
  .refine(({ op, to }) => takesDestination(op) === (to !== undefined), { error: "rename, and nothing else, has `to`" });

const Mount = z.strictObject({
  folder: Path,
  policy: z.enum([...SYMLINK_POLICIES, "any"]),
  withoutDelete: z.boolean().optional(),
});

function problemWith(trial: TrialData): string | undefined {
  const tree = { ...trial.tree, ...trial.alike };
  const { entries } = startingWorld({ ...trial, tree });
  if (climbOf(tree) > MAX_CLIMB) return `its links hold more than ${MAX_CLIMB} of ..`;
  const folders = [...[...entries.keys()].map(parentOf), ...Object.values(trial.mounts).map(({ folder }) => folder)];
  const notFolder = folders.find((path) => kindOf(entries.get(path)) !== "Directory");
  if (notFolder !== undefined) return `${notFolder} must be a folder`;
  const paths = trial.steps.flatMap(({ path, to }) => [path, to ?? path]);
  const unmounted = paths.find(
    (path) => !Object.hasOwn(trial.mounts, routeOf(path).mount) || routeOf(path).names.length === 0,
  );
  if (unmounted !== undefined) return `${unmounted} is below none of its mounts`;
  const absent = trial.exchange?.find((path) => !entries.has(`${trial.mounts.default?.folder}/${path}`));
  return absent && `the default mount has no ${absent} to exchange`;
}

const Trial = z
  .strictObject({
    title: z.string().optional(),
    tree: Tree,
    mounts: z.record(z.string().regex(/^[A-Za-z][\w-]{0,23}$/), Mount),
    variant: z.enum(["case-folding", "secure-resolution-unsupported"]).optional(),
    steps: z.array(Step).min(1).max(100),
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

export const TableRow = Header.extend({ on: z.enum(RUNNER_NAMES), trials: z.array(Trial).min(1) }).refine(
  ({ on, trials }) => trials.every((trial) => suits(on, trial)),
  {
    error: "on safe every policy is DenyAll, on legacy it is any, and only fake takes variant or exchange",
  },
);
