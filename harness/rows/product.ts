/** Every combination of the axes' values, so that a matrix is written once. */
export function product<Axes extends Record<string, readonly unknown[]>>(
  axes: Axes,
): { [K in keyof Axes]: Axes[K][number] }[] {
  return Object.entries(axes).reduce<object[]>(
    (rows, [axis, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [axis]: value }))),
    [{}],
  ) as { [K in keyof Axes]: Axes[K][number] }[];
}

/** Every subset, the empty one first, each in the order of `items`. */
export function subsets<T>(items: readonly T[]): T[][] {
  return Array.from({ length: 2 ** items.length }, (_, mask) => items.filter((_, bit) => mask & (1 << bit)));
}
