/** Nothing that happens within a poll begins its slice anew: no host call, caught error, callback or hand-over to the sink. */
import { hostError } from "../../../fakes/host.ts";
import { EVERY_GRANT, LOOKUP } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import { attempt, block, cases, completed, type EngineSetup, lines } from "../../../harness/rows/index.ts";

/** Several turns fit in a slice, and the cheapest loop needs several slices. */
const [SLICE, TURNS] = [150, 40];

const BODIES = [
  "lookup(1)",
  "print(1)",
  'env("REGION")',
  "input()",
  'read_file("f")',
  attempt("withheld()", ""),
  attempt("failing()", ""),
  attempt("[1, 2, 3][9]", ""),
  "each([1], fn(x) x end)",
  "range(0, 8)",
];

function loops({ audit }: EngineSetup): Cell[] {
  return BODIES.map((body) => [
    body,
    async (session) => {
      await session.build({ audit, register: [LOOKUP, { name: "withheld" }, { name: "failing" }] });
      const execution = await Execution.start(session, {
        script: lines("let n = 0", block(`while n < ${TURNS}`, "n = n + 1", body)),
        grant: { ...EVERY_GRANT, functions: ["lookup", "failing"] },
        inject: [{ method: "function.call", target: "failing", reply: hostError("down") }],
      });
      session.given(await execution.finish({ maxFuel: SLICE }), { outcome: completed });
      const { slices } = execution;
      const holds = slices.length > 0 && Math.max(...slices) <= SLICE;
      session.check(
        "slices",
        holds,
        `several of at most ${SLICE} fuel`,
        `after the first: ${slices.join(", ") || "none"}`,
      );
    },
  ]);
}

const clause = "slice-bounds-a-poll";

export default cases("TM-AT-05", [
  everyCell({ name: "slices/busy", clause }, () => loops({})),
  everyCell({ name: "slices/busy-with-a-sink", clause, phase: 6, backends: "none" }, () => loops({ audit: {} })),
]);
