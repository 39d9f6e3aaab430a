/** Whatever an engine remembers from looking at a collection, such as its keys or its text, is rolled back with it. */
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { block, cases, completed, lines, runtimeError } from "../../../harness/rows/index.ts";

interface Subject {
  /** The source of the value, which is also its printed form. */
  value: string;
  /** Each way to look at `v`, with what it shows. */
  views: [expression: string, shown: string][];
  changes: string[];
}

const SUBJECTS: Subject[] = [
  {
    value: '{"b": 1, "d": 2}',
    views: [
      ["keys(v)", '["b", "d"]'],
      ["values(v)", "[1, 2]"],
      ["walked(v)", '["b", "d"]'],
      ['[has_key(v, "a"), contains(v, "c"), has_key(v, "e")]', "[false, false, false]"],
      ['[v["a"], v["b"], v["c"], v["d"], v["e"]]', "[null, 1, null, 2, null]"],
    ],
    // Before, between and after the old keys, and each of those.
    changes: [..."acebd"].map((key) => `v["${key}"] = 9`),
  },
  {
    value: "[2, 1]",
    views: [
      ["sort(v)", "[1, 2]"],
      ["reverse(v)", "[1, 2]"],
      ["walked(v)", "[2, 1]"],
      ["slice(v, 0, 9)", "[2, 1]"],
      ["map(v, fn(x) x end)", "[2, 1]"],
      ['join(v, "-")', "2-1"],
      ["[contains(v, 1), contains(v, 9), v[0], v[-1]]", "[true, false, 2, 1]"],
    ],
    changes: ["push(v, 9)", "pop(v)", "v[0] = 9", "v[-1] = 9", lines("pop(v)", "push(v, 9)")],
  },
];

const WALKED = block("fn walked(c)", "let all = []", block("for x in c", "push(all, x)"), "return all");

/** `look` is an expression that uses every view. A change may find what it left, or be followed by it, or both. */
const FAILED_RUNS: Record<string, (change: string, look: string) => string> = {
  "in place": (change) => change,
  "between two looks": (change, look) => lines(look, change, look),
  "in a copy": (change, look) => lines(block("fn edit(v)", change, look), "edit(v)"),
};

function cellsFor({ value, views: own, changes }: Subject): Cell[] {
  const views = [...own, ["len(v)", "2"], ["to_str(v)", value], ['f"{v}"', value], [`v == ${value}`, "true"]];
  const look = `[${views.map(([expression]) => expression).join(", ")}]`;
  const show = `print(${views.map(([expression]) => expression).join(", ")})`;
  const stdout = `${views.map(([, shown]) => shown).join(" ")}\n`;
  return changes.map((change) => [
    `${change} on ${value}`,
    async (session) => {
      await session.build();
      session.given(await session.run({ script: lines(WALKED, `let v = ${value}`) }), { outcome: completed });
      const isIntact = async (): Promise<boolean> =>
        session.expect(await session.run({ script: show, grant: { stdout: true } }), { outcome: completed, stdout });
      if (!(await isIntact())) return;
      for (const [how, failing] of Object.entries(FAILED_RUNS)) {
        session.notes.changed = how;
        const failed = await session.run({ script: lines(failing(change, look), "1 / 0") });
        session.given(failed, { outcome: runtimeError("zero_division") });
        if (!(await isIntact())) return;
      }
    },
  ]);
}

export default cases("TM-AT-20", [
  everyCell({ name: "every-view-rolls-back", clause: "rollback-forgets-what-was-read" }, () =>
    SUBJECTS.flatMap(cellsFor),
  ),
]);
