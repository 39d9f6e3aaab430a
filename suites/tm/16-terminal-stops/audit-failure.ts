/** A sink that fails while a denial is recorded: no handler sees it. */
import { OPERATIONS } from "../../../harness/catalog/operations.ts";
import { atEachEvent } from "../../../harness/models/audit/sink-faults.ts";
import { sweep, watched } from "../../../harness/models/audit/sweep.ts";

export default OPERATIONS.map(({ name, call, register }) =>
  sweep("TM-AT-16", {
    name: `audit/${name}-denied`,
    clause: "audit-failure-is-not-caught",
    twin: `CAP-AT-30/call/${name}/allowed`,
    subject: { script: watched(call), grant: {}, register },
    trials: atEachEvent("fails-once"),
  }),
);
