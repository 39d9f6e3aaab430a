/** Gives a command a pipe for stdin, which unlike a file has no size and hands over its bytes in uneven pieces. */

/** A full pipe of such pieces holds no power of two, so some read is short whatever the size of the engine's buffer. */
export const IN_PIECES = "dd bs=1000 2>/dev/null";

/** A wrapper, after the shell statements `first`. Windows has no shell for it, and keeps the file. */
export function pipedStdin(...first: string[]): string[] | undefined {
  if (process.platform === "win32") return undefined;
  return ["sh", "-c", [...first, `${IN_PIECES} | "$@"`].join("; "), "sh"];
}

const HALF = "😀".repeat(16_500);

/** Each half is more than a pipe holds. Wherever it starts, a cut at a multiple of four splits the characters of one. */
export const SPLIT_BY_ANY_PIPE: string = `${HALF}x${HALF}`;
