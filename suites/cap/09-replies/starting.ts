/** Starting a script that is not yet linked: a failure to link is its outcome. */

import type { HostMethod } from "../../../adapter/host.ts";
import { hostError } from "../../../fakes/host.ts";
import { CANCEL, during, EXPIRE } from "../../../harness/catalog/stops.ts";
import { cases, type Scenario } from "../../../harness/rows/cases.ts";
import {
  budgetExceeded,
  cancelled,
  completed,
  deadlineExceeded,
  denied,
  linkError,
  terminalHostError,
} from "../../../harness/rows/outcomes.ts";
import type { OutcomePattern, Run } from "../../../harness/rows/schema.ts";
import { IMPORTED, startsUnlinked } from "../../../harness/rows/unlinked.ts";

const clause = "link-failure-is-an-outcome";

function failing(name: string, changes: Partial<Run>, outcome: OutcomePattern): Scenario {
  const play = startsUnlinked(changes, { outcome, stdout: "", usage: {} });
  return { name: `unlinked/${name}`, clause, twin: "unlinked/completes", play };
}

const down = (method: HostMethod): Partial<Run> => ({ inject: [{ method, reply: hostError("down") }] });
const withModule = (m: string): Partial<Run> => ({ grant: { stdout: true, modules: { m } } });

export default cases("CAP-AT-09", [
  { name: "unlinked/completes", clause, play: startsUnlinked({}, { outcome: completed, stdout: "1\n2\n" }) },
  failing("no-resolver", { grant: { stdout: true } }, denied),
  failing("resolver-fails", down("resolver.resolve"), terminalHostError("down")),
  failing("source-fails", down("source.readChunk"), terminalHostError("down")),
  failing("bad-syntax", withModule("let ="), linkError("InvalidModule")),
  failing("cycle", withModule('import "m"'), linkError("Cycle")),
  failing("over-budget", { limits: { ImportBytes: IMPORTED.length - 1 } }, budgetExceeded("ImportBytes")),
  failing("cancelled", during("resolver.resolve", CANCEL), cancelled),
  failing("late", during("resolver.resolve", EXPIRE), deadlineExceeded),
]);
