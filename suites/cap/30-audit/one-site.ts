/** One call in the source is allowed and denied in turn, and each turn has its own decision. */
import { FILE_CALLS, mount } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { audit } from "../../../harness/models/audit/audited.ts";
import { hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { block, cases } from "../../../harness/rows/index.ts";
import { QUIET } from "../../twins.ts";

function turns(): Cell[] {
  const looking = FILE_CALLS.filter(({ after }) => !after);
  return looking.map(({ name, call, subject, needs }) => [
    name,
    async (session) => {
      const paths = ["default", "other", "other", "default", "none"].map((each) => `@${each}/${subject}`);
      const stream = await audit(session, {
        script: block(`for path in ${JSON.stringify(paths)}`, tried(call("path"))),
        grant: { mounts: { default: mount(needs), other: mount(["Import"]) } },
      });
      // A builtin that is allowed may make several calls, so those in a row count as one.
      const ends = hostCallsOf(stream)
        .map(({ decisions }) => (decisions.some(({ decision }) => decision === "Deny") ? "Deny" : "Allow"))
        .filter((end, index, all) => end === "Deny" || all[index - 1] !== end);
      session.equal("audit: decisions", ends, ["Allow", "Deny", "Deny", "Allow", "Deny"]);
    },
  ]);
}

export default cases("CAP-AT-30", [
  everyCellOnce({ name: "one-site/decisions", clause: "audit-denial-has-three-events", twin: QUIET }, turns),
]);
