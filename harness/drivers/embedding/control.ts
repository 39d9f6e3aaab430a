/**
 * Many cases pass on an outcome alone, which an engine that gives every script that outcome would get right too.
 * The control is their twin: a script that must complete and one that must fail, run once for each backend.
 */

import type { CaseContext, LoadedTarget, Verdict } from "../../case.ts";
import { isEffect, isLinking } from "../../rows/calls.ts";
import { completed, runtimeError } from "../../rows/outcomes.ts";
import { CHECK_FAILED, ensure } from "../../rows/script.ts";
import type { Session } from "./session.ts";

/** `checks` is for cases whose scripts check themselves, and asks for more of the language. */
const CONTROLS = {
  plain: { completes: "let x = 1", fails: "wrong" },
  checks: { completes: ensure("1 == 1"), fails: ensure("1 == 2") },
};

export type Control = keyof typeof CONTROLS;

/** None where no script was tried, or a script showed that it ran by calling the host. */
export function controlNeededBy({ observations, host }: Session): Control | undefined {
  if (observations.some(({ prepared }) => prepared.run.script.includes(CHECK_FAILED))) return "checks";
  const shown = observations.length === 0 || host.trace.some((call) => isEffect(call) && !isLinking(call));
  return shown ? undefined : "plain";
}

export async function playControl(session: Session, control: Control): Promise<void> {
  const { completes, fails } = CONTROLS[control];
  session.notes.control = "This script shows whether the engine runs scripts at all. The case shows nothing otherwise.";
  await session.build();
  session.given(await session.run({ script: completes }), { outcome: completed });
  session.given(await session.run({ script: fails }), { outcome: runtimeError() });
}

const verdicts = new WeakMap<LoadedTarget["definition"], Map<string, Verdict>>();

/** The verdicts of the controls that this target has had, by backend and control. */
export function controlsOf({ target: { definition } }: CaseContext): Map<string, Verdict> {
  const known = verdicts.get(definition) ?? new Map<string, Verdict>();
  verdicts.set(definition, known);
  return known;
}
