/** Numbered replies, by which one script answers many questions: `#3 = value`, or `#3 ! error`. */
import { attempt } from "./rows/script.ts";

/** What an expression printed, or the error that it raised. */
export type Reply = { value: string } | { error: string };

/** A statement that prints the reply to `expression`. Printing an error's kind needs more of the language. */
export function printReply(index: number, expression: string, { withKind = false } = {}): string {
  return attempt(`print("#${index} =", ${expression})`, `print("#${index} !", ${withKind ? 'e["type"], ' : ""}e)`);
}

const PATTERNS = {
  /** For output that holds only replies. */
  "up to the next": /^#(\d{1,5}) ([=!]) ?(.*?)\r?\n(?=#\d+ [=!]|(?!.))/gms,
  /** For output that holds other text too, such as a REPL's prompts. */
  "to the end of the line": /#(\d{1,5}) ([=!]) (.*)/g,
};

/** By number. A statement that was never reached has none. */
export function readReplies(stdout: string, extent: keyof typeof PATTERNS): (Reply | undefined)[] {
  const replies: Reply[] = [];
  for (const [, index, sign, text = ""] of stdout.matchAll(PATTERNS[extent])) {
    replies[Number(index)] = sign === "=" ? { value: text } : { error: text };
  }
  return replies;
}

export function mapReply(reply: Reply | undefined, change: (text: string) => string): Reply | undefined {
  return reply && ("value" in reply ? { value: change(reply.value) } : { error: change(reply.error) });
}
