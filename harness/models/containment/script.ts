/** Steps as Tsumugi source, and what that source prints as replies. */
import { printReply, type Reply, readReplies } from "../../replies.ts";
import { attempt, block, lines, literal } from "../../rows/script.ts";
import { textWrittenBy } from "./operations.ts";
import type { Step, Trial } from "./trial.ts";

export function callOf(step: Step): string {
  const words = [step.path, step.to ?? textWrittenBy(step.op)].filter((word) => word !== undefined);
  return `${step.op}(${words.map(literal).join(", ")})`;
}

/** Prints once a turn and not once a step, so that nearly all its time goes to the steps. An error reads as null. */
function loopOf(steps: Step[], times: number): string {
  const tries = steps.map((step) => attempt(`seen = seen + to_str(${callOf(step)}) + ";"`, 'seen = seen + "null;"'));
  return lines(
    "let turn = 0",
    block(`while turn < ${times}`, "turn = turn + 1", 'let seen = ""', ...tries, "print(seen)"),
  );
}

function loopRepliesIn(stdout: string): Reply[] {
  return stdout
    .split(/;\s*/)
    .slice(0, -1)
    .map((value) => ({ value }));
}

interface Program {
  script: string;
  read(stdout: string): (Reply | undefined)[];
}

/** The script for `steps`, looped if there is a race, and the reader of what it prints. */
export function programOf(steps: Step[], race?: Trial["race"]): Program {
  if (race) return { script: loopOf(steps, race.times), read: loopRepliesIn };
  const script = lines(...steps.map((step, index) => printReply(index, callOf(step))));
  return { script, read: (stdout) => readReplies(stdout, "up to the next") };
}
