/** Scenarios that offer the engine a configuration, which it must accept or refuse. */

import type { Grant, Mount } from "../../../adapter/grants.ts";
import type { StepResult } from "../../../adapter/steps.ts";
import { u128 } from "../../../fakes/function.ts";
import type { FunctionSpec, Scenario } from "../../rows/index.ts";
import { show } from "../../rows/judge.ts";
import type { Play } from "./play.ts";
import type { Session } from "./session.ts";

type Attempt = (session: Session) => Promise<StepResult<"buildCapabilities">>;

export function building(grants: Grant[]): Attempt {
  return (session) => {
    session.notes["builder calls"] = grants.map(show).join("\n");
    return session.step("buildCapabilities", { capabilities: "capabilities", grants });
  };
}

export function registering(...register: FunctionSpec[]): Attempt {
  return (session) => session.tryBuild({ register });
}

/** A valid mount with a handle and policy ID of its own. It is never used, so it needs no fake. */
export function plainMount(name: string, serial: number, changes: Partial<Mount> = {}): Mount {
  const policy = { policyId: u128(serial), symlinkPolicy: "DenyAll" as const };
  return {
    mount: name,
    ...policy,
    operations: ["Read"],
    directory: { handle: `root${serial}`, ...policy },
    ...changes,
  };
}

function answering(attempt: Attempt, expected: string, holds: (answer: string) => boolean): Play {
  return async (session) => {
    const result = await attempt(session);
    const answer = result.status === "ok" ? "accepted" : `refused: ${result.error.kind}`;
    session.check("configuration", holds(answer), expected, answer);
  };
}

/**
 * A scenario for each attempt, named under `prefix`. The first accepted one is the twin of every refusal.
 * `variant` is given only where the specification names the error.
 */
export function configurations(
  prefix: string,
  clause: string,
  table: { accepted: Record<string, Attempt>; refused: Record<string, Attempt>; variant?: string },
): Scenario[] {
  const twin = `${prefix}/${Object.keys(table.accepted)[0]}`;
  const refusal = table.variant ? `refused: ${table.variant}` : "refused";
  const scenarios = (attempts: Record<string, Attempt>, expected: string): Scenario[] =>
    Object.entries(attempts).map(([name, attempt]) => ({
      name: `${prefix}/${name}`,
      clause,
      twin: expected === refusal ? twin : undefined,
      backends: "none",
      play: answering(attempt, expected, (answer) => answer.startsWith(expected)),
    }));
  return [...scenarios(table.accepted, "accepted"), ...scenarios(table.refused, refusal)];
}

/** The same table with each value turned into an attempt. */
export function attempts<T>(values: Record<string, T>, attempt: (value: T) => Attempt): Record<string, Attempt> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, attempt(value)]));
}
