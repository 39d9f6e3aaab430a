/** A request is measured whole, whatever its shape. */
import { PAYLOAD_LIMIT, payloads } from "../../../harness/catalog/payloads.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { budgetExceeded, cases, toValue } from "../../../harness/rows/index.ts";

function requests(): Cell[] {
  return payloads().map(({ label, value, fits }) => [
    label,
    {
      register: [{ name: "give", returns: toValue(value) }, { name: "take" }],
      grant: { functions: ["give", "take"] },
      script: "take(null, give())",
      limits: { HostRequestBytes: PAYLOAD_LIMIT },
      expect: fits
        ? { calls: ["function.call give", "function.call take"] }
        : { outcome: budgetExceeded("HostRequestBytes"), calls: ["function.call give"] },
    },
  ]);
}

export default cases("TM-AT-18", [
  everyCellOnce({ name: "sizes/requests", clause: "host-request-boundary" }, requests),
]);
