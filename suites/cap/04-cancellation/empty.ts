/** A script with nothing to do is cancelled like any other, although it never reaches a charge for a statement. */
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { cancelled, cases, product } from "../../../harness/rows/index.ts";

function cells(): Cell[] {
  const grant = { modules: { m: "" } };
  const tokens = ["live", "cancelled", "cancelled-after-link"] as const;
  return product({ script: ["", "# nothing", 'import "m"'], token: [...tokens] }).map(({ script, token }) => [
    `${JSON.stringify(script)} with a token that is ${token}`,
    { script, grant, token, expect: token === "live" ? {} : { outcome: cancelled } },
  ]);
}

export default cases("CAP-AT-04", [everyCell({ name: "sizes/empty-scripts", clause: "cancel-stops-the-run" }, cells)]);
