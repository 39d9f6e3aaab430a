/** Generated histories, each with what one phase offers, so that an early engine gets those that it can run. */
import { anyHistory } from "../../../harness/models/histories/generate.ts";
import { HISTORY } from "../../../harness/models/histories/history.ts";
import { INVARIANTS } from "../../../harness/models/histories/invariants.ts";
import type { History } from "../../../harness/models/histories/schema.ts";
import type { Generator } from "../../../harness/trials.ts";
import { trials } from "../../../harness/trials.ts";

const { behaviour, authority, secrecy, charges, audit } = INVARIANTS;

function histories(name: string, phase: History["phase"], runs: number, ...later: string[]): Generator<History> {
  const clause = [behaviour, authority, secrecy, ...later];
  return { name: `histories/${name}`, clause, runs, traits: { phase }, generate: (fc) => anyHistory(fc, phase) };
}

export default trials(HISTORY, "TM-AT-20", [
  histories("plain", 2, 15),
  histories("budgeted", 3, 25, charges),
  histories("polled", 4, 30, charges),
  histories("audited", 6, 15, charges, audit),
]);
