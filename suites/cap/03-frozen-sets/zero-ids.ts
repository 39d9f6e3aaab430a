/** No policy or function ID is zero (CAP 3.1, 11.1). */

import type { Grant } from "../../../adapter/grants.ts";
import { u128 } from "../../../fakes/function.ts";
import { optionalStep, plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases } from "../../../harness/rows/cases.ts";

const PROXIED = ["Clock", "Stdin", "Stdout", "ModuleResolver"] as const;

function grantsWith(id: number): Grant[] {
  return [
    ...PROXIED.map((kind) => ({ kind, fake: kind, policyId: u128(id) })),
    { kind: "Filesystem", mounts: [plainMount("data", id)] },
    { kind: "ProcessExit", policyId: u128(id) },
    { kind: "HostFunction", id: u128(id) },
  ];
}

async function offerEach(session: Session, id: number, expected: "ok" | "refused"): Promise<void> {
  for (const grant of grantsWith(id)) {
    const { status } = await optionalStep(session, "tryIds", { grants: [grant], hostFunctions: [] });
    session.equal(`a ${grant.kind} grant with the ID ${id}`, status, expected);
  }
  const hostFunctions = session.hostFunctions([{ name: "lookup", id: u128(id) }]);
  const { status } = await optionalStep(session, "tryIds", { grants: [], hostFunctions });
  session.equal(`a descriptor with the ID ${id}`, status, expected);
}

const common = { clause: "ids-are-not-zero", backends: "none" } as const;

export default cases("CAP-AT-03", [
  { ...common, name: "ids/one", play: (session) => offerEach(session, 1, "ok") },
  { ...common, name: "ids/zero", twin: "ids/one", play: (session) => offerEach(session, 0, "refused") },
]);
