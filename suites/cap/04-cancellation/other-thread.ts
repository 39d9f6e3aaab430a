/** A cancel that arrives while the engine is busy, and not between two of its steps. */

import { needOptionalOrder } from "../../../harness/drivers/embedding/configuration.ts";
import { block, cancelled, cases, lines } from "../../../harness/rows/index.ts";

export default cases("CAP-AT-04", [
  {
    name: "from-another-thread",
    clause: "cancel-from-another-thread",
    twin: "CAP-AT-02/lookup/granted",
    note: "Only the cancel can end this loop in time, so an engine that misses it hangs.",
    // How much fuel burns meanwhile is chance.
    incomparable: true,
    async play(session) {
      needOptionalOrder(session, "cancelFromThread");
      await session.build({ register: [{ name: "begin" }] });
      const seen = await session.run({
        script: lines("let n = 0", "begin()", block("while true", "n = 1")),
        grant: { functions: ["begin"] },
        limits: { Fuel: Number.MAX_SAFE_INTEGER },
        token: "live",
        inject: [{ method: "function.call", orders: [{ order: "cancelFromThread", token: "token", afterMs: 1 }] }],
      });
      session.expect(seen, { outcome: cancelled, calls: ["function.call begin"] });
    },
  },
]);
