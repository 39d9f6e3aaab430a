/** Nothing is too small to be audited: a call that carries nothing, an empty module, an empty script. */
import { EVERY_EMPTY_CALL, labelOf } from "../../../harness/catalog/empties.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { cases, lines } from "../../../harness/rows/index.ts";
import { QUIET } from "../../twins.ts";

function recorded(label: string, subject: Subject, least: number): Cell {
  return [
    label,
    async (session) => {
      const { length } = hostCallsOf(await audit(session, subject));
      session.check("audit: host calls", length >= least, `at least ${least}`, `${length}`);
    },
  ];
}

function calls(): Cell[] {
  return EVERY_EMPTY_CALL.map((empty) => {
    const { call, grant, register } = empty;
    return recorded(labelOf(empty), { script: call, grant, register }, 1);
  });
}

function sources(): Cell[] {
  const importing = { script: lines('import "a"', 'import "b"'), grant: { modules: { a: "", b: "" } } };
  return [
    recorded("an empty script", { script: "" }, 0),
    recorded("an empty script, started unlinked", { script: "", polled: "unlinked" }, 0),
    recorded("two empty modules", { ...importing, polled: "unlinked" }, 2),
  ];
}

export default cases("CAP-AT-30", [
  everyCellOnce({ name: "sizes/empty-calls", clause: "audit-call-has-three-events", twin: QUIET }, calls),
  everyCellOnce(
    { name: "sizes/empty-sources", clause: ["audit-covers-imports", "audit-ends-with-terminal"], twin: QUIET },
    sources,
  ),
]);
