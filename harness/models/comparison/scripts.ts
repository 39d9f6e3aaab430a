/** Pieces of the scripts that are compared, and many programs as one script. */
import type { Batch } from "../../batch.ts";
import type { CaseContext } from "../../case.ts";
import { attempt, lines } from "../../rows/script.ts";
import { blockOf, childrenOf, type Program, type Syntax } from "../programs/syntax.ts";
import type { Compared } from "./compare.ts";

/** Prints what `body` raises. An early engine catches a plain Str, and must still get on to the point of the program. */
export function catching(body: string): string {
  return attempt(body, lines('try\n  print([e["type"], e["message"], e["line"]])', "catch plain\n  print(e)\nend"));
}

const DONE = "-- done --";

function statementOf(source: string): Syntax {
  return { sort: "statement", parts: [source] };
}

export function writtenProgram(script: string): Program {
  return blockOf([statementOf(script)]);
}

/** Each is followed by a statement that prints a divider. */
export function inOneScript(programs: Program[]): Program {
  return blockOf(programs.flatMap((program) => [...childrenOf(program), statementOf(`print("${DONE}")`)]));
}

/** Whether both sides ran that program of the script to its end, and printed the same. */
export function finishedAlike({ stdouts }: Compared, index: number): boolean {
  const [left, right] = stdouts.map((stdout) => stdout.split(`${DONE}\n`).slice(0, -1)[index]);
  return left !== undefined && left === right;
}

/** A program that stops takes those after it along. */
export function programBatch(
  programs: Program[],
  compare: (context: CaseContext, whole: Program) => Promise<Compared>,
): Batch<Program, Compared> {
  return {
    items: programs,
    run: (context, items) => compare(context, inOneScript(items)),
    clears: (compared, _, index) => finishedAlike(compared, index),
  };
}
