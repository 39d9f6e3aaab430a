/** Steps as Tsumugi source, and what that source prints as replies. */
import { printReply, type Reply, readReplies } from "../../replies.ts";
import { attempt, block, lines, literal } from "../../rows/script.ts";
import { saidIn, textWrittenBy } from "./operations.ts";
import type { Step, Trial } from "./trial.ts";

export function callOf(step: Step): string {
  if (step.op === "import") return `import ${literal(step.path)}`;
  const words = [step.path, step.to ?? textWrittenBy(step)].filter((word) => word !== undefined);
  return `${step.op}(${words.map(literal).join(", ")})`;
}

const LONGEST_LABEL = 200;

/** A step as a finding names it. */
export function labelOf(step: Step): string {
  const call = callOf(step);
  return call.length > LONGEST_LABEL ? `${call.slice(0, LONGEST_LABEL / 2)}…${call.slice(-LONGEST_LABEL / 2)}` : call;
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

/** A refused import ends its execution, so each is an input of its own. The module's output stands between two marks. */
function sessionOf(steps: Step[]): Program {
  const inputs = steps.map((step, index) =>
    step.op === "import"
      ? lines(`print("[[${index}")`, callOf(step), `print("${index}]]")`)
      : printReply(index, callOf(step)),
  );
  const read = (stdout: string): (Reply | undefined)[] => {
    const replies = readReplies(stdout, "to the end of the line");
    for (const [, index, output = ""] of stdout.matchAll(/\[\[(\d{1,5})\r?\n(.*?)\1\]\]/gs)) {
      const value = saidIn(output);
      replies[Number(index)] = value === undefined ? { error: "that no module ran" } : { value };
    }
    return replies;
  };
  return { script: lines(...inputs, ""), forRepl: true, read };
}

interface Program {
  script: string;
  forRepl?: true;
  read(stdout: string): (Reply | undefined)[];
}

/** The script for `steps`, looped if there is a race, and the reader of what it prints. */
export function programOf(steps: Step[], race?: Trial["race"]): Program {
  if (race) return { script: loopOf(steps, race.times), read: loopRepliesIn };
  if (steps.some(({ op }) => op === "import")) return sessionOf(steps);
  // The host makes its changes when it is asked the time.
  const script = lines(
    ...steps.flatMap((step, index) => [...(step.before ? ["now()"] : []), printReply(index, callOf(step))]),
  );
  return { script, read: (stdout) => readReplies(stdout, "up to the next") };
}
