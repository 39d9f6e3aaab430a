/** The one ladder of sizes for everything countable, and the shapes of text that engines confuse. */

/** Buffers, fast paths and narrow counters end at a power of two, so each rung lies just past one. */
const RUNGS = [0, 1, 2, 3, 5, 9, 17, 33, 65, 129, 257, 1025, 4097, 16_385, 65_537];

export function ladder(least: number, most: number): number[] {
  return RUNGS.filter((size) => size >= least && size <= most);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Where the one item that differs stands among `size` items. */
export interface Placement {
  size: number;
  at: number;
  label: string;
}

/** The odd item last at each size, and first and in the middle at the two smallest sizes and the largest. */
export function placements(least: number, most: number): Placement[] {
  return ladder(Math.max(least, 1), most).flatMap((size, rung) => {
    const places = rung < 2 || size === most ? [size - 1, 0, size >> 1] : [size - 1];
    return [...new Set(places)].map((at) => ({ size, at, label: `number ${at + 1} of ${size}` }));
  });
}

export function placed<T>({ size, at }: Placement, usual: (index: number) => T, odd: T): T[] {
  return times(size, (index) => (index === at ? odd : usual(index)));
}

/** Lists that end in a repeat of their first, middle or latest item. `repeat` is told which, and its own index. */
export function withRepeats<T>(
  most: number,
  item: (index: number) => T,
  repeat: (earlier: number, index: number) => T,
): [label: string, items: T[]][] {
  return ladder(1, most).flatMap((size) =>
    [...new Set([0, size >> 1, size - 1])].map((at): [string, T[]] => [
      `number ${at + 1} of ${size} again`,
      [...times(size, item), repeat(at, size)],
    ]),
  );
}

/** Text of exactly this many bytes. Where there is room it ends in an astral character, which so straddles the rung. */
export function textOf(bytes: number): string {
  return bytes < 4 ? "x".repeat(bytes) : `${"x".repeat(bytes - 4)}😀`;
}

/** Names that a plain JavaScript object seems to have already. */
export const INHERITED_NAMES = ["constructor", "toString", "valueOf", "hasOwnProperty", "length", "__proto__"];

/** Distinct names of at most `longest` bytes that a careless table takes for one another, or sorts wrongly. */
export function confusableNames(longest: number): string[] {
  const stem = "n".repeat(longest - 1);
  return [
    ...["name", "name2", "nam", "name ", " name", "\u{e9}", "e\u{301}", "\u{ff21}", "😀", "😁", "10", "9", "09"],
    // Two with the same 31-based hash, and two with the same letters.
    ...["Aa", "BB", "ab", "ba"],
    ...(process.platform === "win32" ? [] : ["Name", "NAME"]),
    ...[`${stem}a`, `${stem}b`, `a${stem}`, stem],
    ...INHERITED_NAMES,
  ];
}
