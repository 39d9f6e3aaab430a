/** An empty payload is still a payload: it has its effect, and is not mistaken for an absent one. */
import { EMPTY_CALLS, type EmptyCall, labelOf } from "../../../harness/catalog/empties.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { cases, ensure, lines } from "../../../harness/rows/index.ts";

const CLAUSES: Record<keyof typeof EMPTY_CALLS, string[]> = {
  files: ["file-results-are-the-adapters"],
  streams: ["eof-is-null", "print-writes-utf8-lines"],
  environment: ["env-reads-the-snapshot", "missing-key-is-null"],
  functions: ["values-cross-unchanged"],
};

function cellOf(empty: EmptyCall): Cell {
  const { call, gives, grant, register, effects = {} } = empty;
  const script = gives ? lines(`let result = ${call}`, ensure(`result == ${gives}`)) : call;
  return [labelOf(empty), { script, grant, register, expect: effects }];
}

export default cases(
  "CAP-AT-09",
  (Object.keys(CLAUSES) as (keyof typeof CLAUSES)[]).map((group) =>
    everyCellOnce({ name: `fields/empty-${group}`, clause: CLAUSES[group] }, () => EMPTY_CALLS[group].map(cellOf)),
  ),
);
