/** What `clear_user_state` removes stops counting as heap, and what comes afterwards counts in full. */
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { spent } from "../../../harness/models/boundary.ts";
import { block, budgetExceeded, cases, completed, lines, runtimeError } from "../../../harness/rows/index.ts";

const LARGE = "range(0, 1000)";

/** Each leaves something large in the global `kept`. */
const HOLDINGS: Record<string, string> = {
  "a List": `let kept = ${LARGE}`,
  "a string": `let kept = join(${LARGE}, "${"-".repeat(30)}")`,
  "a value in a Dict": `let kept = {"k": ${LARGE}}`,
  "a captured value": lines(block("fn make()", `let v = ${LARGE}`, "return fn() v end"), "let kept = make()"),
};

function clearing([label, script]: [string, string]): Cell {
  return [
    label,
    async (session) => {
      await session.build();
      const small = { script: "let y = 1", linkLimits: {} };
      const peakOfSmall = async (): Promise<number> => {
        const seen = await session.run(small);
        session.given(seen, { outcome: completed });
        return spent(session, seen, "HeapBytes");
      };
      const empty = await peakOfSmall();
      session.given(await session.run({ script }), { outcome: completed });
      // Halfway, so that an engine may keep some code or an empty table.
      const limits = { HeapBytes: Math.floor((empty + (await peakOfSmall())) / 2) };
      const probe = await session.run({ script: "kept", clearUserState: true });
      // Exactly what is cleared is open, and a value that stays rightly counts.
      if (probe.ending.kind === "Completed") return;
      session.given(probe, { outcome: runtimeError("name") });
      session.expect(await session.run({ ...small, limits }), { outcome: completed });
      session.expect(await session.run({ script, limits, linkLimits: {} }), { outcome: budgetExceeded("HeapBytes") });
    },
  ];
}

export default cases("TM-AT-06", [
  everyCell({ name: "cleared-state", clause: "heap-is-released", twin: "HeapBytes" }, () =>
    Object.entries(HOLDINGS).map(clearing),
  ),
]);
