/** The way to take authority back is to cancel and run again. */
import { cases, completed, runtimeError } from "../../../harness/rows/index.ts";

// What the cancelled run itself ends as belongs to Phase 3.
const cancelledRun = { script: "now()", grant: { clock: { unixSeconds: 1 } }, token: "cancelled-after-link" as const };

export default cases("CAP-AT-04", [
  {
    name: "new-set-works",
    clause: "new-set-runs-after-cancel",
    before: [cancelledRun],
    grant: { clock: { unixSeconds: 2 }, stdout: true },
    token: "live",
    script: "print(now())",
    expect: { outcome: completed, stdout: "2\n" },
  },
  {
    name: "old-set-is-gone",
    clause: "new-set-runs-after-cancel",
    twin: "new-set-works",
    grant: { stdout: true },
    expect: { outcome: runtimeError("capability"), calls: [] },
  },
]);
