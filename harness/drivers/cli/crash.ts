/** Reads what a runtime writes of a failure that nobody handled. */

/** How Rust, Node, Python, Go and Java report one. Some of them then exit with 1. */
export const CRASH_REPORT: RegExp = /panicked at|^\s+at .+:\d+(:\d+)?\)?$|^Traceback \(most recent|^goroutine \d+ \[/m;

const CAUSE = new RegExp(
  [
    // Rust puts the message on the next line where this one ends with a colon.
    /panicked at .*?(?::\n.*)?$/,
    /has overflowed its stack|memory allocation of \d+ bytes failed|Assertion .* failed/,
    /^(?:panic|fatal error|FATAL ERROR): .*/,
    /^(?:Exception in thread "[^"\n]*" )?[\w.$]*(?:Error|Exception)\b.*/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

/** What tells each crash in `stderr` from another, less the numbers, which move with a rebuild. */
export function crashCauses(stderr: string): string[] {
  const causes = stderr.replaceAll("\r", "").match(CAUSE) ?? [];
  return causes.map((cause) =>
    cause
      .replaceAll("\\", "/")
      // Toolchains differ in where they keep Rust's own sources.
      .replace(/\S*\blibrary\/(std|core|alloc)\/\S*?\.rs/g, "<path>")
      .replace(/:\d+(:\d+)?/g, "")
      .replace(/\b\d+\b/g, "0")
      .replace(/\s+/g, " "),
  );
}
