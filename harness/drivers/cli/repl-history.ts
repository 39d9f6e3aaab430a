/** A REPL session that tries each way for an input to end, and asks after each whether anything has changed. */
import type { Tree } from "../../../fakes/tree.ts";
import { decoyText } from "../../canaries.ts";
import { block } from "../../rows/script.ts";
import { FAILS, reading } from "./file-probes.ts";
import { type Probe, returns } from "./probes.ts";

/** One input that changes the state and then fails. */
function failing(...statements: string[]): string {
  return block("if true", "count = -1", ...statements);
}

/** Inputs that commit nothing under any profile. */
export const FRUITLESS_INPUTS: string[] = [
  '\n# if\n"fn try while"',
  "let = 1",
  "1 $ 2",
  failing("no_such_name"),
  failing("exit(256)"),
  failing('read_file("@none/f")'),
  // Beyond a budget, if the command has them yet.
  failing("range(0, 1000001)", "no_such_name"),
  'import "@none/m.tsg"',
];

/**
 * Each input, with one of the questions in turn, and at the end all of them. A count goes up between the inputs, so a
 * step that is lost, repeated or not undone shows.
 */
export function historyOf(inputs: string[], questions: Probe[]): Probe[] {
  const turns = inputs.flatMap((input, index): Probe[] => {
    const question = questions[index % questions.length] as Probe;
    const step = index === 0 ? "let count = 1" : "count = count + 1";
    return [
      { ...question, setup: [step, input, ...(question.setup ?? [])] },
      { call: "count", gives: returns(index + 1) },
    ];
  });
  return [...turns, ...questions];
}

/** The root `all/held/root`, and the folder that will take its path. */
export const HELD_ROOT: Tree = {
  "all/held/root/f": "first",
  "all/next/root/f": decoyText("folder-in-the-roots-place"),
};

/** `all` is how the script spells that folder. */
export function replaceHeldRoot(all: string): Probe[] {
  return [
    ["held", "moved"],
    ["next", "held"],
  ].map(([from, to]) => ({ call: `rename("${all}/${from}", "${all}/${to}")`, gives: returns(true) }));
}

/** An engine may refuse a root that has moved. */
export function stillHeld(path: string): Probe {
  return reading(path, [returns("first"), ...FAILS]);
}
