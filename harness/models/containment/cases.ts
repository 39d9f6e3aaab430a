/** The containment model, and its rows, races and generators as cases. */
import { SYMLINK_POLICIES, type SymlinkPolicy } from "../../../adapter/names.ts";
import { judgeInBatch, type SharedBatch } from "../../batch.ts";
import type { Case, CaseContext, Verdict } from "../../case.ts";
import { caseOf, type Header, type Traits } from "../../header.ts";
import { type Model, trialCase } from "../../trials.ts";
import { check, type Failure, failuresIn, narrowedVerdict, withCounterparts } from "./check.ts";
import { arbitraryTrial, drawing } from "./generate.ts";
import { BUILTINS, isScriptable } from "./operations.ts";
import { runRace } from "./races/run.ts";
import { runnerFor } from "./runners/index.ts";
import { TableRow } from "./schema.ts";
import { programOf } from "./script.ts";
import { type Draw, search } from "./search.ts";
import { evidenceOf } from "./show.ts";
import {
  askedPolicy,
  type Mount,
  type Policy,
  type Race,
  type Row,
  type Runner,
  type RunnerName,
  rootedAt,
  type Trial,
} from "./trial.ts";

interface Trials {
  on: RunnerName;
  trials: Trial[];
}

/** Where cases run, and under which policy. */
export interface Subject<Under extends Policy = Policy> {
  on: RunnerName;
  policy: Under;
  /** For what lies below both backends, and so is tried on one. */
  once?: true;
}

/** Each policy of the engine's own handle, and the one policy of the safe profile. */
export const ON_DISK: Subject<SymlinkPolicy>[] = [
  ...SYMLINK_POLICIES.map((policy) => ({ on: "os" as const, policy })),
  { on: "safe", policy: "DenyAll" },
];

const GENERATED_TRIALS = 30;

function surfaceOf(on: RunnerName): Case["surface"] {
  return on === "os" || on === "fake" ? "embedding" : "cli";
}

/** What runs on the engine's own handle can also run on a handle with no engine. */
function onHandle(on: RunnerName, policies: () => Policy[]): Traits {
  return on === "os" ? { handlePolicies: () => policies().map(askedPolicy) } : {};
}

function policiesIn(trials: Trial[]): Policy[] {
  return trials.flatMap(({ mounts }) => Object.values(mounts).map(({ policy }) => policy));
}

/** The cases of a group share a folder. The handle lies below both backends, so only one policy is tried on each. */
function traitsOf({ on, policy, once }: Subject): Traits {
  if (on === "fake") return { surface: "embedding" };
  const backends = once || (on === "os" && policy !== "DenyAll") ? "none" : "each";
  return { surface: surfaceOf(on), group: `containment ${on} ${policy}`, backends, ...onHandle(on, () => [policy]) };
}

function inputsOf(trial: Trial, notes?: Record<string, string>): ReturnType<typeof evidenceOf> {
  return evidenceOf(trial, { script: programOf(trial.steps).script }, notes);
}

/** For a handle that offers only some policies, a further mount with another gets one of those. */
function fitted({ target }: CaseContext, trials: Trial[]): Trial[] {
  const offered: Policy[] | undefined = target.facts.handle;
  const fallback = offered?.[0];
  if (!offered || !fallback) return trials;
  const fit = ([name, mount]: [string, Mount]): [string, Mount] => [
    name,
    offered.includes(mount.policy) ? mount : { ...mount, policy: fallback },
  ];
  return trials.map((trial) => ({ ...trial, mounts: Object.fromEntries(Object.entries(trial.mounts).map(fit)) }));
}

function judge(context: CaseContext, { on, trials }: Trials): Promise<Verdict> {
  return runnerFor(context, on)((runner) => check(runner, fitted(context, trials)));
}

export const CONTAINMENT: Model<Trials> = {
  kind: "containment",
  row: TableRow,
  inputs: ({ trials }) => inputsOf(trials[0] as Trial),
  traits: ({ on, trials }) => ({ surface: surfaceOf(on), ...onHandle(on, () => policiesIn(trials)) }),
  judge,
};

/** The run of a batch gives a function that judges each row's share of it. */
function batchOf(name: string, rows: Trials[], runner: Runner): SharedBatch<Trials, (row: Trials) => Failure[]> {
  return {
    name,
    items: rows,
    async run() {
      const asked = rows.map(({ trials }) => withCounterparts(trials));
      const results = await runner(asked.flat());
      const shares = new Map(rows.map((row, index) => [row, results.splice(0, asked[index]?.length)]));
      return (row) => failuresIn(row.trials, shares.get(row) ?? []);
    },
    clears: (failuresOf, row) => failuresOf(row).length === 0,
  };
}

function judgeAmong(name: string, rows: Trials[]): typeof judge {
  return (context, row) =>
    runnerFor(
      context,
      row.on,
    )((runner) =>
      judgeInBatch(context, batchOf(name, rows, runner), row, (failuresOf) => {
        const failed = failuresOf(row);
        // Another row may have ended the shared process.
        return failed.some(({ result }) => result.trouble)
          ? check(runner, row.trials)
          : narrowedVerdict(runner, failed);
      }),
    );
}

/** Less the steps that no builtin makes. */
function forScripts(trials: Trial[]): Trial[] {
  return trials
    .map((trial) => ({ ...trial, steps: trial.steps.filter(({ op }) => isScriptable(op)) }))
    .filter(({ steps }) => steps.length > 0);
}

/** On the command line, the rows share one process. */
export function rowCases(requirement: string, subject: Subject, given: Row[]): Case[] {
  const rows = given.map(({ trials, ...header }) => ({
    ...header,
    on: subject.on,
    // There are thousands, and listing the cases needs none.
    get trials() {
      return forScripts(trials());
    },
  }));
  const traits = traitsOf(subject);
  // A handle with no engine can also be asked what no builtin asks.
  const whole = new Map<Trials, Row | undefined>(rows.map((row, index) => [row, given[index]]));
  const judgeAlone: typeof judge = (context, row) =>
    judge(context, context.target.facts.handle ? { on: row.on, trials: whole.get(row)?.trials() ?? row.trials } : row);
  const model = {
    ...CONTAINMENT,
    traits: () => traits,
    judge: traits.surface === "cli" ? judgeAmong(`${requirement}/${rows[0]?.name}`, rows) : judgeAlone,
  };
  return rows.map((row) => trialCase<Trials>(model, requirement, row));
}

/** A race is about the handle, so only the safe profile's runs on each backend. */
export function raceCase(
  requirement: string,
  { on, policy }: Subject,
  { race, ...header }: Header & { race: Race },
): Case {
  const { title, tree, steps, mounts = rootedAt(policy) } = race;
  const inputs: Case["inputs"] = () => inputsOf({ tree, mounts, steps }, { race: title });
  const traits: Traits = {
    surface: surfaceOf(on),
    backends: on === "safe" ? "each" : "none",
    sampled: true,
    inputs,
    ...onHandle(on, () => [policy]),
  };
  return caseOf(requirement, header, traits, (context) => runRace(runnerFor(context, on), race, policy, context));
}

export function generatorCase(
  requirement: string,
  subject: Subject,
  header: Header,
  draw: Draw = drawing(GENERATED_TRIALS, (fc) => arbitraryTrial(fc, subject.policy, BUILTINS)),
): Case {
  const { on, policy } = subject;
  return caseOf(requirement, header, { ...traitsOf(subject), sampled: true }, async (context) => {
    const { stressSeconds, backend } = context;
    // Each case and backend gets trials of its own.
    const seed = [...`${on} ${policy} ${backend}`].reduce(
      (sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0,
      context.seed,
    );
    const [verdict, trial] = await search(runnerFor(context, on), (fc, round) => fitted(context, draw(fc, round)), {
      seed,
      stressSeconds,
    });
    if (!trial || !("findings" in verdict)) return verdict;
    const row = { name: `${header.name}-replay`, on, clause: header.clause, trials: [trial] };
    return {
      ...verdict,
      evidence: { ...verdict.evidence, replay: { kind: CONTAINMENT.kind, requirement, rows: [row] } },
    };
  });
}
