/** Rows, races and generators as cases. What runs them loads on first use, so that listing them costs little. */

import type { Case, CaseContext, TableFile, Verdict } from "../../case.ts";
import { programOf } from "./script.ts";
import { evidenceOf } from "./show.ts";
import type { Race } from "./trial.ts";
import {
  BUILTINS,
  type Header,
  type Policy,
  type Row,
  rootedAt,
  type StageName,
  type Trial,
  type Venue,
} from "./trial.ts";

function headerOf(on: StageName, { name, clause, twin }: Header): Omit<Case, "run"> {
  const surface = on === "os" || on === "fake" ? "embedding" : "cli";
  return { id: name, surface, clauses: [clause].flat(), twin, backends: "each" };
}

function venueOf(context: CaseContext, on: StageName, batch?: () => Trial[]): Venue {
  return async (body) => (await import("./stages/index.ts")).onStage(context, on, body, batch);
}

function tableOf(on: StageName, { name, trials, ...row }: Row): TableFile {
  const [requirement = "", ...rest] = name.split("/");
  return { kind: "containment", requirement, rows: [{ name: rest.join("/"), on, ...row, trials: trials() }] };
}

/** Less the steps that no builtin makes. */
function forScripts(row: Row): Row {
  const builtins = new Set<string>(BUILTINS);
  const scripted = (trial: Trial): Trial => ({ ...trial, steps: trial.steps.filter(({ op }) => builtins.has(op)) });
  return {
    ...row,
    trials: () =>
      row
        .trials()
        .map(scripted)
        .filter(({ steps }) => steps.length > 0),
  };
}

/** The rows of a `group` share one folder on disk, or one process of the command line. */
export function rowCases(on: StageName, given: Row[], group?: string): Case[] {
  const rows = given.map(forScripts);
  return rows.map((row) => ({
    ...headerOf(on, row),
    group,
    inputs: () => {
      const [first] = row.trials() as [Trial];
      return evidenceOf(first, { script: programOf(first.steps).script });
    },
    table: () => tableOf(on, row),
    async run(context) {
      const { check, withCounterparts } = await import("./check.ts");
      const batch = (): Trial[] => withCounterparts(rows.flatMap(({ trials }) => trials()));
      return venueOf(context, on, group ? batch : undefined)((stage) => check(stage, row.trials()));
    },
  }));
}

export function raceCase(on: StageName, policy: Policy, header: Header, race: Race): Case {
  const { title, tree, steps } = race;
  return {
    ...headerOf(on, header),
    sampled: true,
    inputs: () =>
      evidenceOf({ tree, mounts: rootedAt(policy), steps }, { script: programOf(steps).script }, { race: title }),
    run: async (context) => (await import("./races/run.ts")).runRace(venueOf(context, on), race, policy, context),
  };
}

export function generatorCase(on: StageName, policy: Policy, header: Header, runs: number): Case {
  async function run(context: CaseContext): Promise<Verdict> {
    const { search } = await import("./generate.ts");
    const { stressSeconds, backend } = context;
    // Each case and backend gets trials of its own.
    const seed = [...`${on} ${policy} ${backend}`].reduce(
      (sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0,
      context.seed,
    );
    const [verdict, trial] = await search(venueOf(context, on), {
      policy,
      operations: BUILTINS,
      runs,
      seed,
      stressSeconds,
    });
    if (!trial || !("findings" in verdict)) return verdict;
    const replay = tableOf(on, { name: `${header.name}-replay`, clause: header.clause, trials: () => [trial] });
    return { ...verdict, evidence: { ...verdict.evidence, replay } };
  }
  return { ...headerOf(on, header), sampled: true, run };
}
