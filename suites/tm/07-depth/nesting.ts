/** Revision 2026-11-21: Lists and Dicts nest 256 deep, however they are made. */
import { block, cases, completed, type Entry, lines, runtimeError } from "../../../harness/rows/index.ts";

const LIMIT = 256;

/** Each puts `x` one level down. */
const WRAPS: Record<string, string[]> = {
  list: ["x = [0, x]"],
  dict: ['x = {"k": x}'],
  push: ["let outer = []", "push(outer, x)", "x = outer"],
  "list-index": ["let outer = [0]", "outer[0] = x", "x = outer"],
  "dict-index": ["let outer = {}", 'outer["k"] = x', "x = outer"],
  map: ["let inner = x", "x = map([0], fn(item) inner end)"],
};

function wrapped(times: number, wrap: string[]): string {
  return lines("let x = 0", block(`for i in range(0, ${times})`, ...wrap));
}

export default cases(
  "TM-AT-07",
  Object.entries(WRAPS).flatMap(([way, wrap]): Entry[] => {
    const [clause, twin] = ["value-depth-limit", `nesting/${way}-${LIMIT}`];
    return [
      { name: twin, clause, script: wrapped(LIMIT, wrap), expect: { outcome: completed } },
      {
        name: `nesting/${way}-${LIMIT + 1}`,
        clause,
        twin,
        script: wrapped(LIMIT + 1, wrap),
        expect: { outcome: runtimeError("overflow") },
      },
    ];
  }),
);
