/** A command as text, both ways: as the kit reads one, and as a user's shell must be given one. */
import { quote, split } from "shlex";

type Platform = NodeJS.Platform;

/** Stands for a backslash, which on Windows parts a path and escapes nothing. No word of a command can hold it. */
const BACKSLASH = "\u0001";

/** Either kind of quote groups words on every platform, so that one target file serves them all. */
export function splitWords(command: string, platform: Platform = process.platform): string[] {
  if (platform !== "win32") return split(command);
  return split(command.replaceAll("\\", BACKSLASH)).map((word) => word.replaceAll(BACKSLASH, "\\"));
}

/** The reverse of `splitWords`. */
export function joinWords(words: string[]): string {
  return words.map(quote).join(" ");
}

/** On Windows it is for PowerShell, and also for cmd.exe and Git Bash unless the word holds what they would expand. */
export function quoteWord(word: string, platform: Platform = process.platform): string {
  if (platform !== "win32") return quote(word);
  if (/^(--?[\w-]+|[\w./:+][\w./:+-]*)$/.test(word)) return word;
  if (!/[$`%!"“”„\r\n]|\\$/.test(word)) return `"${word}"`;
  return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/** A command to paste into a shell. */
export function shellLine(words: string[], platform: Platform = process.platform): string {
  return words.map((word) => quoteWord(word, platform)).join(" ");
}
