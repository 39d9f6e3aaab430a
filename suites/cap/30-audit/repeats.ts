/** The hundredth call in a row has its own events, as the first has. */
import { OPERATIONS, type Operation } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { audit } from "../../../harness/models/audit/audited.ts";
import { hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { block, cases } from "../../../harness/rows/index.ts";
import { QUIET } from "../../twins.ts";

/** Past 256 for two operations, and past 32 for the others. */
const timesOf = ({ name }: Operation): number => (name === "now" || name === "lookup" ? 258 : 34);

function repeated(operation: Operation, decision: "Allow" | "Deny"): Cell {
  const { name, call, grant, register } = operation;
  const times = timesOf(operation);
  return [
    `${name}, ${times} times`,
    async (session) => {
      const script = block(`for turn in range(0, ${times})`, tried(call));
      const stream = await audit(session, { script, register, grant: decision === "Allow" ? grant : {} });
      const { length } = hostCallsOf(stream).filter(({ decisions }) =>
        decisions.some((each) => each.decision === decision),
      );
      session.check(`audit: calls with the decision ${decision}`, length >= times, `at least ${times}`, `${length}`);
    },
  ];
}

export default cases("CAP-AT-30", [
  everyCellOnce({ name: "sizes/denials-in-a-row", clause: "audit-denial-has-three-events", twin: QUIET }, () =>
    OPERATIONS.map((operation) => repeated(operation, "Deny")),
  ),
  everyCellOnce({ name: "sizes/calls-in-a-row", clause: "audit-call-has-three-events", twin: QUIET }, () =>
    OPERATIONS.filter(({ name }) => name !== "exit").map((operation) => repeated(operation, "Allow")),
  ),
]);
