/** Only the operating system can stop a callback that blocks. */
import { EXPIRE } from "../../../harness/catalog/stops.ts";
import { fatalCallback } from "../../../harness/drivers/embedding/fatal.ts";
import { cases } from "../../../harness/rows/index.ts";

export default cases("TM-AT-08", [
  fatalCallback(
    "blocking-callback",
    "blocking-callback-is-not-preempted",
    "timeout",
    "no answer until the process is ended",
    [EXPIRE, { order: "block" }],
  ),
]);
