/** What a terminal Denied says of an import (CAP 13). */

import type { Denial } from "../../../adapter/outcomes.ts";
import { EVERY_GRANT, LOOKUP } from "../../../harness/catalog/operations.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, denied, type Run } from "../../../harness/rows/index.ts";
import { show } from "../../../harness/rows/judge.ts";

const { modules: _resolver, ...allButResolver } = EVERY_GRANT;

/** A later revision of Tsumugi gives the second. */
const outcome = ["CapabilityNotGranted", "ResourceNotGranted"].map((code) => ({
  ...denied,
  code,
  capability: "ModuleResolver" as const,
}));

function denialOf({ reply }: Observation): Denial | undefined {
  const ended = reply.status === "finished" ? reply.outcome : reply.status === "failed" ? reply.error : undefined;
  const end = ended?.kind === "LinkError" ? ended.error : ended;
  return end?.kind === "Denied" ? end.denial : undefined;
}

async function checkFields(session: Session, attempt: (run: Run) => Promise<Observation>): Promise<void> {
  await session.build({ register: [LOOKUP] });
  let first: string | undefined;
  for (const grant of [undefined, {}, allButResolver]) {
    for (const specifier of ["@lib/m.tsg", "@default/d/語.tsg"]) {
      const seen = await attempt({ script: `import "${specifier}"`, grant });
      if (!session.expect(seen, { outcome, calls: [] })) return;
      const operation = denialOf(seen)?.operation ?? "";
      first ??= operation;
      const isFixed = operation === first && /^[!-~]+$/.test(operation);
      if (!session.check("operation", isFixed, "one ASCII identifier for every import", show(operation))) return;
    }
  }
}

const common = { clause: "import-denial-fields", twin: "granted" };

export default cases("CAP-AT-16", [
  { ...common, name: "denial-fields", play: (session) => checkFields(session, (run) => session.run(run)) },
  {
    ...common,
    name: "denial-fields-unlinked",
    clause: [common.clause, "link-failure-is-an-outcome"],
    play: (session) =>
      checkFields(session, async (run) => (await Execution.start(session, run, { link: false })).finish()),
  },
]);
