/** Makes text from an engine or a user safe to show, and short enough to read. */

// Controls, invisible and direction-changing characters, lone surrogates, what XML forbids, and the bracket of
// `##[error]`, which CI services obey anywhere in a line of a log.
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]|(?<=##[a-z]{0,8})\[/gu;

/** Finding these first is many times faster than trying `UNSAFE` at each place. */
const SUSPECT = /[^\n\t -~]+|##[a-z]{0,8}\[/g;

function escapeUnsafe(text: string, escaped: (character: string) => string): string {
  return text.replace(SUSPECT, (suspect) => suspect.replace(UNSAFE, escaped));
}

/** The text with everything that could act on a terminal, a log or a parser written as `\u{…}`. */
export function visible(text: string): string {
  return escapeUnsafe(text, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** JSON on one line, with the same characters escaped in JSON's own way, so that nothing is lost. */
export function inertJson(value: unknown): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return escapeUnsafe(JSON.stringify(value), (character) => character.split("").map(escapeUnit).join(""));
}

/** The start and end of a long text, and how much lies between them. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const tailLength = Math.floor(limit / 4);
  const head = text.slice(0, limit - tailLength).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(text.length - tailLength).replace(/^[\udc00-\udfff]/, "");
  return `${head} [… ${count(text.length - head.length - tail.length, "character")} …] ${tail}`;
}

const REPEATS = { longestUnit: 40, fewest: 12, shortestRun: 80 };

/** How often the `length` characters at `start` stand in a row. */
function timesAt(text: string, start: number, length: number): number {
  let end = start + length;
  while (end < text.length && text.charCodeAt(end) === text.charCodeAt(end - length)) end++;
  return Math.floor((end - start) / length);
}

/** Writes a long run of one piece as `"(" × 4,000`. */
export function foldRepeats(text: string): string {
  let folded = "";
  let copied = 0;
  for (let start = 0; start + REPEATS.shortestRun <= text.length; start++) {
    for (let length = 1; length <= REPEATS.longestUnit; length++) {
      const times = timesAt(text, start, length);
      if (times < REPEATS.fewest || times * length < REPEATS.shortestRun) continue;
      folded += `${text.slice(copied, start)}[${JSON.stringify(text.slice(start, start + length))} × ${digits(times)}]`;
      copied = start + times * length;
      start = copied - 1;
      break;
    }
  }
  return folded + text.slice(copied);
}

/** It may begin a line of a log, where `::` would begin a command to the CI service. */
export function oneLine(text: string, limit = 300): string {
  const line = visible(clip(text, limit)).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
  return line.replace(/^(\s*):(?=:)/, "$1\\u{3a}");
}

export function digits(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${digits(amount)} ${amount === 1 ? noun : plural}`;
}

/** The first items, formatted, and then an entry that counts the rest. */
export function firstOf<T>(items: readonly T[], limit: number, format: (item: T, index: number) => string): string[] {
  const shown = items.slice(0, limit).map(format);
  return items.length > limit ? [...shown, `… and ${digits(items.length - limit)} more`] : shown;
}

/** Escapes text for XML or HTML content and for a double-quoted attribute. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}
