/** A limit stays exact after a larger use, and after an adapter has spent some of it: no earlier figure stands in. */
import type { Resource } from "../../../adapter/names.ts";
import type { Order } from "../../../adapter/orders.ts";
import { priced } from "../../../harness/catalog/costs.ts";
import { reserve } from "../../../harness/catalog/limits.ts";
import { collectionMakers, type Maker, stringMakers } from "../../../harness/catalog/makers.ts";
import { during } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { beyondNothing } from "../../../harness/models/makers.ts";
import { block, budgetExceeded, cases, lines } from "../../../harness/rows/index.ts";

const TEXT = "aB".repeat(150);
const COUNT = 9;

/** The larger values stay live and need no temporary ones, so the heap is at its peak in what follows. */
function afterLarger(maker: Maker): Maker {
  const larger = [`let list = range(0, ${3 * COUNT})`, `let text = f"${"{s}".repeat(6)}"`];
  return { ...maker, script: lines(...larger, maker.script) };
}

function heap(): Cell[] {
  // Neighbours in the catalogue differ mostly in their operands.
  const strings = stringMakers(TEXT).filter((_, index) => index % 4 === 0);
  return [...collectionMakers(COUNT), ...strings].map((maker) =>
    beyondNothing(afterLarger(maker), TEXT, COUNT, { HeapBytes: 1 }),
  );
}

type Use = [resource: Resource, statement: string];

const FUEL_USES: Use[] = [block("for i in [1, 2]", "let x = i"), "range(0, 9)", "each([1], fn(x) x end)"].map(
  (statement) => ["Fuel", statement],
);
const OTHER_USES: Use[] = [
  ["StringAllocations", "to_str(12345)"],
  ["StringBytes", "to_str(12345)"],
  ["InputCalls", "input()"],
  ["InputBytes", "input()"],
  ["OutputCalls", "print(1)"],
  ["OutputBytes", "print(1)"],
  ["HostCalls", "print(1)"],
];

const SPENT = 100;

/** The use comes before the call too, so that whatever the engine remembers of it is out of date. */
function around([resource, statement]: Use, how: string, call: string, orders: Order[], least = 1): Cell {
  return [
    `${resource} for ${statement}, after ${how}`,
    {
      resource,
      amount: { least },
      script: lines(statement, call, statement),
      register: [priced("free", {}), priced("dear", { baseFuel: `${SPENT}` })],
      grant: { clock: { unixSeconds: 1 }, stdin: "one\ntwo\n", stdout: true, functions: ["free", "dear"] },
      ...during(call === "now()" ? "clock.now" : "function.call", ...orders),
    },
  ];
}

function afterReservations(): Cell[] {
  return [...FUEL_USES, ...OTHER_USES].flatMap((use) => {
    const of = (count: number) => ({ [use[0]]: `${count}` });
    // What is refunded is no more than the script goes on to use, so the reservation fits wherever the total does.
    return [
      around(use, "a commit", "now()", [reserve(of(SPENT))]),
      around(use, "a partial commit", "now()", [reserve(of(SPENT + 1), "commit", of(SPENT))]),
      around(use, "a refund", "now()", [reserve(of(1), "refund")]),
    ];
  });
}

/** It is refunded, so nothing but the reservation itself can be refused. */
function wholeLimit(): Cell[] {
  const limit = 1_000_000;
  const uses: Use[] = [["Fuel", "1"], ["HeapBytes", "let kept = range(0, 9)"], ...OTHER_USES];
  return uses.map(([resource, statement]) => [
    `all the ${resource}, after ${statement}`,
    {
      script: lines(statement, "now()"),
      grant: { clock: { unixSeconds: 1 }, stdin: "one\n", stdout: true },
      limits: { [resource]: limit },
      ...during("clock.now", reserve({ [resource]: `${limit}` }, "refund")),
      expect: { outcome: budgetExceeded(resource), failure: { requested: limit } },
    },
  ]);
}

function afterCharges(): Cell[] {
  return FUEL_USES.flatMap((use) => [
    around(use, "an external charge", "free()", [{ order: "chargeExternal", units: `${SPENT}` }]),
    around(use, "a function's own cost", "dear()", [], SPENT),
  ]);
}

export default cases("TM-AT-06", [
  everyCellOnce({ name: "after-other-uses/larger-values", clause: "heap-boundary" }, heap),
  everyCellOnce({ name: "after-other-uses/reservations", clause: "reservation-boundary" }, () => [
    ...afterReservations(),
    ...wholeLimit(),
  ]),
  everyCell({ name: "after-other-uses/charges", clause: "fuel-ends-endless-work" }, afterCharges),
]);
