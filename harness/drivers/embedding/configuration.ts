/** Scenarios that offer the engine a configuration, which it must accept or refuse. */

import type { Grant, Mount } from "../../../adapter/grants.ts";
import type { StepResult } from "../../../adapter/steps.ts";
import { u128 } from "../../../fakes/function.ts";
import type { FunctionSpec, Scenario } from "../../rows/index.ts";
import { show } from "../../rows/judge.ts";
import type { Session } from "./session.ts";

type Attempt = (session: Session) => Promise<StepResult<"buildCapabilities">>;

export function building(grants: Grant[]): Attempt {
  return (session) => {
    session.notes["builder calls"] = grants.map(show).join("\n");
    return session.step("buildCapabilities", { capabilities: "capabilities", grants });
  };
}

export function registering(register: FunctionSpec[]): Attempt {
  return (session) => session.tryBuild({ register });
}

/** A valid mount with a handle and policy ID of its own. It is never used, so it needs no fake. */
export function plainMount(name: string, serial: number): Mount {
  const policy = { policyId: u128(serial), symlinkPolicy: "DenyAll" as const };
  return { mount: name, ...policy, operations: ["Read"], directory: { handle: `root${serial}`, ...policy } };
}

/**
 * A scenario for each value, named under `prefix`. The first accepted one is the twin of every refusal.
 * `variant` is given only where the specification names the error.
 */
export function configurations<T>(
  prefix: string,
  clause: string,
  attempt: (value: T) => Attempt,
  table: NoInfer<{ accepted: Record<string, T>; refused: Record<string, T>; variant?: string }>,
): Scenario[] {
  const scenarios = (values: Record<string, T>, expected: string, twin?: string): Scenario[] =>
    Object.entries(values).map(([name, value]) => ({
      name: `${prefix}/${name}`,
      clause,
      twin,
      backends: "none",
      async play(session) {
        const result = await attempt(value)(session);
        const answer = result.status === "ok" ? "accepted" : `refused: ${result.error.kind}`;
        session.check("configuration", answer.startsWith(expected), expected, answer);
      },
    }));
  const refusal = table.variant ? `refused: ${table.variant}` : "refused";
  const twin = `${prefix}/${Object.keys(table.accepted)[0]}`;
  return [...scenarios(table.accepted, "accepted"), ...scenarios(table.refused, refusal, twin)];
}
