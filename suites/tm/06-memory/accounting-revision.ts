/** A budget that counts the heap by other rules is refused (EC 3.1). */

import { optionalStep } from "../../../harness/drivers/embedding/configuration.ts";
import { cases } from "../../../harness/rows/cases.ts";

export default cases("TM-AT-06", [
  {
    name: "accounting-revision",
    clause: "accounting-revision",
    backends: "none",
    async play(session) {
      for (const revision of [1, 0, 2, 255]) {
        const { status } = await optionalStep(session, "tryAccountingRevision", { revision });
        session.equal(`revision ${revision}`, status, revision === 1 ? "ok" : "refused");
      }
    },
  },
]);
