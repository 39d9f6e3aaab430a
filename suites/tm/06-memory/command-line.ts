/** The command's default limit on memory. */
import { doubling, stops } from "../../../harness/drivers/cli/default-limits.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

export default cases(
  "TM-AT-06",
  onCli([
    stops("default-string", "cli-default-memory", doubling(20), doubling(24)),
    // The List alone takes more than the default fuel, so this shows only that some limit holds.
    stops("default-collection", "cli-default-memory", "range(0, 10000)", "range(0, 1000001)"),
  ]),
);
