/** The legacy profile widens authority. It does not make a budget's stop catchable. */
import { counting, stops } from "../../../harness/drivers/cli/default-limits.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

/** The variable only saves time: a release that ignores it stops at the default. */
const FEW_STEPS = { TSUMUGI_MAX_STEPS: "1000" };

export default cases(
  "TM-AT-16",
  onCli([
    stops("legacy/fuel", "stops-bypass-catch", counting(10), counting(1_100_000), {
      profile: "legacy",
      env: FEW_STEPS,
    }),
    stops("legacy/collection-size", "stops-bypass-catch", "range(0, 10)", "range(0, 1000001)", {
      profile: "legacy",
      backends: "none",
    }),
  ]),
);
