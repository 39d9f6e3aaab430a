/** Makes the folder of `--out` ready, before anything else can go wrong. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CannotRun } from "../../harness/errors.ts";
import { REPORTS, reportsIn } from "../../reports/folder.ts";
import { canonicalPath, notOurs, RECORD } from "../../reports/owned-files.ts";
import { inTheWayOfReplays } from "../../reports/replay.ts";
import { checkWritable } from "../folders.ts";

/** A path to results may name their file or their folder. */
export function resultFilesOf(paths: string[]): string[] {
  return paths.flatMap((path) => [path, join(path, "results.json")]);
}

function inputAmongReports(folder: string, inputs: (string | undefined)[]): string | undefined {
  const outputs = [...Object.keys(REPORTS), RECORD].map((name) => canonicalPath(join(folder, name)));
  return inputs.find((input) => input !== undefined && outputs.includes(canonicalPath(input)));
}

/** Earlier reports go first, so that however this command ends, none can pass for its own. */
export function prepareOut(folder: string | undefined, inputs: (string | undefined)[]): void {
  if (folder === undefined) return;
  const input = inputAmongReports(folder, inputs);
  if (input)
    throw new CannotRun(`--out ${folder} would replace ${input}, which this command reads: name another folder`);
  const files = reportsIn(folder);
  try {
    files.removeOwn();
  } catch (error) {
    throw new CannotRun(`cannot write to --out ${folder}: ${(error as Error).message}`);
  }
  const foreign = [...files.foreign, ...inTheWayOfReplays(folder)];
  if (foreign.length > 0) throw new CannotRun(notOurs(foreign));
  checkWritable(folder, `to --out ${folder}`);
}

/** The same removal for a command line that was refused. Any other word of it may have been meant as an input. */
export function removeEarlierReports(args: string[], optionsWithValues: string[]): void {
  // An option that lacks its value must not take `--out` for it.
  const words = args.filter(
    (word, index) => !(word.startsWith("--") && !word.includes("=") && args[index + 1]?.startsWith("--")),
  );
  const options = Object.fromEntries(
    optionsWithValues.map((name) => [name, { type: "string", multiple: true } as const]),
  );
  const { values, positionals } = parseArgs({ args: words, options, strict: false });
  if (["export", "list", "explain", "init"].includes(positionals[0] ?? "")) return;
  const { out, ...others } = values;
  const texts = (given: unknown[]): string[] =>
    given.flat().filter((word): word is string => typeof word === "string" && word !== "");
  const inputs = [...texts(Object.values(others)), ...resultFilesOf(positionals)];
  for (const folder of texts([out])) if (!inputAmongReports(folder, inputs)) reportsIn(folder).removeOwn();
}
