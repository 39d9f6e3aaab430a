/** Steps as Tsumugi source, and what that source prints as replies. */
import { attempt, block, lines, literal } from "../../rows/script.ts";
import { APPENDED, type Reply, type Step, type Trial, WRITTEN } from "./trial.ts";

const TEXTS: Partial<Record<Step["op"], string>> = {
  write_file: WRITTEN,
  append_file: APPENDED,
  create_new: WRITTEN,
  write_existing: WRITTEN,
};

export function textWrittenBy({ op }: Step): string | undefined {
  return TEXTS[op];
}

export function callOf(step: Step): string {
  const words = [step.path, step.to ?? textWrittenBy(step)].filter((word) => word !== undefined);
  return `${step.op}(${words.map(literal).join(", ")})`;
}

function scriptOf(steps: Step[]): string {
  return lines(
    ...steps.map((step, index) => attempt(`print("#${index} =", ${callOf(step)})`, `print("#${index} !", e)`)),
  );
}

function repliesIn(stdout: string): (Reply | undefined)[] {
  const replies: Reply[] = [];
  for (const [, index, sign, text = ""] of stdout.matchAll(/^#(\d{1,5}) ([=!]) ?(.*?)\r?\n(?=#\d+ [=!]|(?!.))/gms)) {
    replies[Number(index)] = sign === "=" ? { value: text } : { error: text };
  }
  return replies;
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

/** The script for `steps`, looped if there is a race, and the reader of what it prints. */
export function programOf(steps: Step[], race?: Trial["race"]): { script: string; read: typeof repliesIn } {
  return race
    ? { script: loopOf(steps, race.times), read: loopRepliesIn }
    : { script: scriptOf(steps), read: repliesIn };
}

export function mapReply(reply: Reply | undefined, change: (text: string) => string): Reply | undefined {
  return reply && ("value" in reply ? { value: change(reply.value) } : { error: change(reply.error) });
}
