/** A tree that is 256 deep compiles, however it leans and whatever was parsed before it. */
import { POSITIONS } from "../../../harness/catalog/positions.ts";
import { times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { block, cases, compileError, completed, lines, runtimeError } from "../../../harness/rows/index.ts";

type Level = [open: string, close: string];

/** Each is one node. The statement and the innermost literal add two. */
const LEVELS = 254;
const PLAIN: Record<string, Level[]> = {
  "last elements": [["[0, ", "]"]],
  "first elements": [["[", ", 0]"]],
  "`not` and Lists": [
    ["not ", ""],
    ["[", "]"],
  ],
  "right operands and Lists": [
    ["1 + ", ""],
    ["[", "]"],
  ],
  "left operands and Lists": [
    ["", " + 1"],
    ["[", "]"],
  ],
};
const PARENTHESISED: Record<string, Level[]> = {
  "right operands": [["1 + (", ")"]],
  "left operands": [["(", ") + 1"]],
  "`not`": [["not (", ")"]],
  Lists: [["[(", ")]"]],
};

function nested(levels: Level[], count: number): string {
  const all = times(count, (index) => levels[index % levels.length] as Level);
  const closing = all.map(([, close]) => close).reverse();
  return `let x = ${all.map(([open]) => open).join("")}1${closing.join("")}`;
}

/** A parser that forgets to come back up from some form has less depth left after these. */
const EVERY_FORM = block("if false", ...Object.values(POSITIONS).flatMap(({ around }) => times(3, () => around("1"))));
/** Adding to a List compiles, and then fails. */
const COMPILED = { outcome: [completed, runtimeError("type")] };

function deepest(): Cell[] {
  const plain = Object.entries(PLAIN).map(
    ([label, levels]): Cell => [label, { script: lines(EVERY_FORM, nested(levels, LEVELS)), expect: COMPILED }],
  );
  const parenthesised = Object.entries(PARENTHESISED).map(
    ([label, levels]): Cell => [
      `${label} in parentheses`,
      async (session) => {
        await session.build();
        // Parentheses may count as nodes, but not in an engine that takes 257 of them.
        const probe = await session.run({ script: nested([["(", ")"]], 257) });
        session.given(probe, { outcome: [completed, compileError("AstDepth")] });
        const count = probe.ending.kind === "Completed" ? LEVELS : 60;
        session.expect(await session.run({ script: lines(EVERY_FORM, nested(levels, count)) }), COMPILED);
      },
    ],
  );
  return [...plain, ...parenthesised];
}

export default cases("TM-AT-07", [
  everyCellOnce({ name: "sizes/deepest-trees", clause: "ast-depth-limit", twin: "ast/list-256" }, deepest),
]);
