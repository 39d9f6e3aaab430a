/**
 * One kind of change, alone, in a row of runs that commit or fail. Each run shows the state before it changes it, so no
 * other run comes between two failures, and no other change keeps a cell alive.
 */
import { type Cell, everyCell } from "../../../harness/cells.ts";
import {
  attempt,
  block,
  budgetExceeded,
  cases,
  completed,
  exited,
  lines,
  runtimeError,
} from "../../../harness/rows/index.ts";
import type { Limits, OutcomePattern } from "../../../harness/rows/schema.ts";

/** Holds every three in a row, and ends with a run that shows what a last failure left. */
const COMMITS = [false, false, true, false, true, true, true, false, false, false, true];

const COUNTER = block("fn counter(n)", `return ${block("fn(step)", "n = n + step", "return n")}`);

/** `shown` is 0 after `setUp`, and each `change` adds 1 to it, up to `most`. */
type Change = [setUp: string, change: string, shown: string, most?: number];

const number = (...change: string[]): Change => ["let n = 0", lines(...change), "n"];

const CHANGES: Record<string, Change> = {
  assigned: number("n = n + 1"),
  "declared again": number("let n = n + 1"),
  "assigned, then declared again": number("n = n + 5", "let n = n - 4"),
  "declared again, then assigned": number("let n = n + 5", "n = n - 4"),
  "declared again twice": number("let n = n + 5", "let n = n - 4"),
  "assigned, put back and assigned": number("n = n + 5", "n = n - 5", "n = n + 1"),
  "assigned before a caught error": number(attempt(lines("n = n + 1", "1 / 0"), "")),
  "assigned by a callback": [lines("let n = 0", block("fn add(x)", "n = n + x")), "each([3, -2], add)", "n"],
  "pushed to": ["let l = []", "push(l, 1)", "len(l)"],
  "popped from": ["let l = range(0, 20)", "pop(l)", "20 - len(l)"],
  "pushed to, then declared again": ["let l = []", lines("push(l, 1)", "let l = reverse(l)"), "len(l)"],
  "an element assigned": ["let l = [0]", "l[0] = l[0] + 1", "l[0]"],
  "a key added": ["let d = {}", "d[to_str(len(d))] = 1", "len(d)"],
  "a key assigned": ['let d = {"k": 0}', 'd["k"] = d["k"] + 1', 'd["k"]'],
  "a closure's cell": [lines(COUNTER, "let c = counter(0)"), "c(1)", "c(0)"],
  "the cell of a closure that is then dropped": [lines(COUNTER, "let c = counter(0)"), "c = counter(c(5) - 4)", "c(0)"],
  "a module imported": ["let n = 0", 'import "m"', "n", 1],
  "a module imported through another": ["let n = 0", lines('import "outer"', 'import "m"'), "n", 1],
};

const MODULES = { m: "n = n + 1", outer: 'import "m"' };

type Ending = [statement: string, outcome: OutcomePattern];

/** The script is the same each time: its argument says how it ends. */
function inARow(failure: Ending, success: Ending, limits?: Limits): Cell[] {
  const ending = block('if args()[0] == "false"', failure[0]);
  return Object.entries(CHANGES).map(([label, [setUp, change, shown, most = COMMITS.length]]) => [
    label,
    async (session) => {
      await session.build();
      session.given(await session.run({ script: setUp }), { outcome: completed });
      const script = lines(`print(${shown})`, change, ending, success[0]);
      const grant = { stdout: true, exit: true, modules: MODULES };
      let committed = 0;
      for (const commits of COMMITS) {
        const seen = await session.run({ script, grant, limits, args: [`${commits}`] });
        const [, outcome] = commits ? success : failure;
        if (!session.expect(seen, { outcome, stdout: `${Math.min(committed, most)}\n` })) return;
        if (commits) committed++;
      }
    },
  ]);
}

export default cases("TM-AT-20", [
  everyCell({ name: "in-a-row/errors", clause: "rollback-forgets-what-was-read" }, () =>
    inARow(["1 / 0", runtimeError()], ["", completed]),
  ),
  everyCell({ name: "in-a-row/stops-and-exits", clause: "stop-rolls-back", backends: "none" }, () =>
    inARow(["range(0, 101)", budgetExceeded()], ["exit(0)", exited(0)], { CollectionElements: 100 }),
  ),
]);
