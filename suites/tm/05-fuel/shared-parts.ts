/**
 * A small value whose parts are shared takes exponentially long to walk. An engine that pays before or after the walk,
 * and not during it, never answers.
 */
import { priced } from "../../../harness/catalog/costs.ts";
import { folder } from "../../../harness/catalog/host.ts";
import { CONTROLLED, DEADLINE, during, setClock } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import {
  block,
  budgetExceeded,
  cancelled,
  cases,
  completed,
  deadlineExceeded,
  lines,
  product,
  type Trial,
} from "../../../harness/rows/index.ts";
import type { OutcomePattern } from "../../../harness/rows/schema.ts";

const SHAPES = {
  Lists: (part: string): string => `[${part}, ${part}]`,
  Dicts: (part: string): string => `{"l": ${part}, "r": ${part}}`,
};

/** `a` and `b` are equal, and share nothing with each other. */
const COMPARISONS = ["a == a", "a == b", "a != b", "contains([1, a], b)"];
const COPIES = [
  ...["to_str(a)", 'f"{a}"', 'join([a], "")', "sort([a, b])"],
  ...["print(a)", 'write_file("f", a)', 'append_file("f", a)', "send(a)"],
];

/** Copies get fewer levels, which bounds the memory that a broken engine takes. */
const WALKS = [...COMPARISONS.map((walk) => ({ walk, levels: 48 })), ...COPIES.map((walk) => ({ walk, levels: 25 }))];

const GREETING = "doubling";

type Walk = Omit<Trial, "expect">;

/** An engine may be quick, by identity or by a memo, or may refuse the value or its copy as too large. */
function endings(...stops: OutcomePattern[]): Trial["expect"] {
  return { outcome: [...stops, budgetExceeded(), completed], prints: [GREETING] };
}

function eachWalk(steps: (walk: Walk) => Cell[1], shapes = Object.entries(SHAPES)): Cell[] {
  return product({ use: WALKS, shape: shapes }).map(({ use: { walk, levels }, shape: [name, pair] }) => {
    const doubling = block(`for i in range(0, ${levels})`, `a = ${pair("a")}`, `b = ${pair("b")}`);
    return [
      `${walk} on ${name}`,
      steps({
        script: lines(`print("${GREETING}")`, "let a = 1", "let b = 1", doubling, "begin()", walk),
        register: [{ name: "begin" }, priced("send", { perValueUnitFuel: "1" })],
        grant: { ...folder({}), stdout: true, functions: ["begin", "send"] },
        limits: { Fuel: 2 ** 52 },
      }),
    ];
  });
}

function cancelledBetweenSlices(walk: Walk): Cell[1] {
  return async (session) => {
    await session.build({ register: walk.register });
    const execution = await Execution.start(session, { ...walk, token: "live" });
    const slice = { maxFuel: 500 };
    await execution.pollUntil(() => session.host.calls("function.call").length > 0, slice);
    if (!execution.seen) await execution.poll(slice.maxFuel);
    await execution.cancel();
    session.expect(await execution.finish(slice), endings(cancelled));
  };
}

export default cases("TM-AT-05", [
  everyCell({ name: "shared-parts/fuel", clause: "fuel-ends-endless-work" }, () =>
    eachWalk((walk) => ({ ...walk, limits: { Fuel: 3000 }, expect: endings() })),
  ),
  everyCellOnce({ name: "shared-parts/deadline", clause: "bulk-work-checks-in" }, () =>
    eachWalk(
      (walk) => ({
        ...walk,
        ...CONTROLLED,
        ...during("function.call", setClock(0, DEADLINE / 10)),
        expect: endings(deadlineExceeded),
      }),
      [["Dicts", SHAPES.Dicts]],
    ),
  ),
  everyCellOnce({ name: "shared-parts/slices", clause: "slice-bounds-a-poll" }, () =>
    eachWalk(cancelledBetweenSlices, [["Lists", SHAPES.Lists]]),
  ),
]);
