/** Generated histories, each with what one phase offers, so that an early engine gets those that it can run. */
import { BACKENDS } from "../../../adapter/names.ts";
import type { Case } from "../../../harness/case.ts";
import { anyHistory } from "../../../harness/models/histories/generate.ts";
import { HISTORY } from "../../../harness/models/histories/history.ts";
import { INVARIANTS } from "../../../harness/models/histories/invariants.ts";
import type { History } from "../../../harness/models/histories/schema.ts";
import { type Generator, trials } from "../../../harness/trials.ts";

const { behaviour, authority, secrecy, charges, audit } = INVARIANTS;

function histories(name: string, phase: History["phase"], runs: number, ...later: string[]): Generator<History> {
  const clause = [behaviour, authority, secrecy, ...later];
  return { name: `histories/${name}`, clause, runs, traits: { phase }, generate: (fc) => anyHistory(fc, phase) };
}

/** Most of an engine lies outside its backends, so each backend is given other histories. */
function seededByBackend(subject: Case): Case {
  const run: Case["run"] = (context) =>
    subject.run({ ...context, seed: context.seed + BACKENDS.indexOf(context.backend) });
  return { ...subject, run };
}

export default trials(HISTORY, "TM-AT-20", [
  histories("plain", 2, 5),
  histories("budgeted", 3, 14, charges),
  histories("polled", 4, 20, charges),
  histories("audited", 6, 7, charges, audit),
]).map(seededByBackend);
