/** Runs one use of the command against an expectation, and builds the entries of a table that do so in code. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { CaseContext, Finding, Verdict } from "../../case.ts";
import type { Header, Traits } from "../../header.ts";
import type { CodeEntry } from "../../rows/cases.ts";
import { nearest } from "../../rows/judge.ts";
import type { Row } from "../../rows/schema.ts";
import { amongDecoys, decoysFor, withDecoys } from "./decoys.ts";
import { type CliRun, expand } from "./driver.ts";
import { judgedWithKind } from "./error-kind.ts";
import { type Invocation, inputsOf } from "./invocation.ts";
import { judgeRun, verdictOf } from "./judge.ts";

export function skipWithoutSymlinks(context: CaseContext, { files = {} }: Invocation): Verdict | undefined {
  if (!Object.values(files).some((entry) => typeof entry === "object" && "link" in entry)) return undefined;
  try {
    symlinkSync("target", join(context.scratch(), "link"));
    return undefined;
  } catch (error) {
    return { status: "skipped", reason: `this machine cannot make symlinks: ${(error as NodeJS.ErrnoException).code}` };
  }
}

export async function checkRun(
  context: CaseContext,
  invocation: Invocation,
  expect: Row["expect"],
  alsoFind: (run: CliRun) => Iterable<Finding> = () => [],
): Promise<Verdict> {
  const skip = skipWithoutSymlinks(context, invocation);
  if (skip) return skip;
  const judge = (run: CliRun): Verdict => {
    const findings = [expect]
      .flat()
      .map(({ hidden, ...rest }) =>
        judgeRun(run, { ...rest, hidden: hidden?.map((text) => expand(text, run.folder)) }),
      );
    return verdictOf(run, [...nearest(findings), ...alsoFind(run)]);
  };
  const checked = [expect].flat().flatMap(({ disk = {} }) => Object.keys(disk));
  return amongDecoys(decoysFor(invocation, context.backend, checked), (decoys) =>
    judgedWithKind(context, withDecoys(invocation, decoys), expect, judge),
  );
}

/** A case in code, whose inputs are shown as `invocation`. */
export function commandEntry(header: Header & Traits, invocation: Invocation, run: CodeEntry["run"]): CodeEntry {
  return { ...header, inputs: () => inputsOf(invocation), run };
}

/** A row that no table should hold: it has a wrapper, a condition in code, or megabytes of text. */
export function inCode(row: Row & Invocation & Pick<Traits, "applies">): CodeEntry {
  const { name, clause, twin, note, backends, applies } = row;
  return commandEntry({ name, clause, twin, note, backends, applies }, row, (context) =>
    checkRun(context, row, row.expect),
  );
}
