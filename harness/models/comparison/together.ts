/** Many programs in one script, because starting a command costs far more than running a program. */
import type { Compared } from "./compare.ts";

const DONE = "-- done --";

/** The statement that follows each program. */
export const DIVIDER = `print("${DONE}")`;

/** For each of `count` programs, whether both sides ran it to its end and printed the same. The rest must run alone. */
export function clearedOf({ stdouts }: Compared, count: number): boolean[] {
  const [left = [], right = []] = stdouts.map((stdout) => stdout.split(`${DONE}\n`).slice(0, -1));
  return Array.from({ length: count }, (_, index) => index < left.length && left[index] === right[index]);
}
