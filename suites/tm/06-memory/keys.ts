/** Whatever an engine counts for a Dict's key, it asks for all of it before the key is stored. */
import { fetched, type Maker, operandsOf } from "../../../harness/catalog/makers.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { spent } from "../../../harness/models/boundary.ts";
import { budgetExceeded, cases, completed, lines } from "../../../harness/rows/index.ts";

const KEY = "aB紡".repeat(400);

/** The key comes last, so no later check makes up for a short one. A key may share its text, so no size is asked. */
const STORES: Omit<Maker, "size">[] = [
  ...[
    lines("let t = {}", "t[s] = 1"),
    lines('let t = {"k": 1}', "t[s] = s"),
    "d[s] = 1",
    "let t = {s + empty: 1}",
    lines("let t = keyed", 't["k"] = 1'),
    "let t = keys(keyed)",
  ].map((script) => ({ script })),
  { ...fetched({ [KEY]: 1 }, 0), script: "let t = fetch()" },
];

function cells(): Cell[] {
  return STORES.map(({ script, register, grant }) => [
    script,
    async (session) => {
      await session.build({ register });
      const runIn = async (context: string, limits = {}) => {
        await session.createContext(context);
        const operands = operandsOf(script, 2);
        if (operands) {
          session.given(await session.run({ script: operands, args: [KEY] }, { context }), { outcome: completed });
        }
        return session.run({ script, grant, limits, linkLimits: {} }, { context });
      };
      const seen = await runIn("measured");
      session.given(seen, { outcome: completed });
      const short = await runIn("short", { HeapBytes: spent(session, seen, "HeapBytes") - 1 });
      session.expect(short, { outcome: budgetExceeded("HeapBytes") });
    },
  ]);
}

export default cases("TM-AT-06", [everyCell({ name: "sizes/keys", clause: "heap-boundary" }, cells)]);
