/** A case's inputs and trace, as a reader needs them. */
import type { Call } from "../../../fakes/host.ts";
import { showCall } from "../../../fakes/trace.ts";
import type { Evidence } from "../../case.ts";
import { show } from "../../rows/judge.ts";
import type { EngineSetup, Grants, Run } from "../../rows/schema.ts";

const TRACE_HEAD = 40;
const TRACE_TAIL = 20;

function showGrants(grants: Grants | undefined): string {
  if (!grants) return "no set given";
  const shown = Object.entries(grants).flatMap(([kind, value]) => {
    if (kind === "mounts")
      return Object.entries(grants.mounts ?? {}).map(([name, mount]) => `mount @${name} ${show(mount)}`);
    if (value === undefined || value === false) return [];
    return value === true ? kind : `${kind} ${show(value)}`;
  });
  return shown.join("\n") || "an empty set";
}

export function showTrace(calls: Call[]): string[] {
  const omitted = calls.length - TRACE_HEAD - TRACE_TAIL;
  if (omitted <= 0) return calls.map(showCall);
  return [...calls.slice(0, TRACE_HEAD).map(showCall), `… ${omitted} more`, ...calls.slice(-TRACE_TAIL).map(showCall)];
}

/** The last run is the subject; the earlier ones, and the engine's set-up, are notes. */
export function inputsOf(setup: EngineSetup, runs: Run[]): Evidence {
  const notes: Record<string, string> = {};
  const last = runs.at(-1);
  for (const [index, { script, grant }] of runs.slice(0, -1).slice(-4).entries()) {
    notes[`earlier run ${index + 1}`] = `${script}\n# grants: ${showGrants(grant).replaceAll("\n", "; ")}`;
  }
  if (setup.register) notes.registered = setup.register.map(show).join("\n");
  for (const key of ["linkGrant", "args", "inject", "limits", "deadline", "token", "clearUserState"] as const) {
    if (last?.[key] !== undefined) notes[key] = show(last[key]);
  }
  return { script: last?.script, grants: last && showGrants(last.grant), notes };
}
