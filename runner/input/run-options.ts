/** Refuses options that are wrong or could not take effect. It does without zod, which would delay every start. */
import { statSync } from "node:fs";
import { inspect } from "node:util";
import { BACKENDS, LAST_PHASE, SPECS } from "../../adapter/names.ts";
import { CannotRun } from "../../harness/errors.ts";
import type { RunOptions, Shard } from "../options.ts";
import type { Plan } from "../plan/types.ts";

const DAY_MS = 86_400_000;

/** The least and the most of each option that is a whole number. */
export const RANGES = {
  phase: [0, LAST_PHASE],
  seed: [0, 2 ** 32 - 1],
  jobs: [1, 256],
  timeout: [1, DAY_MS],
  startTimeout: [1, DAY_MS],
} as const;

type Rule = [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string" && value.trim() !== "" && !value.includes("\0");
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const TEXT: Rule = ["a string that is not empty", isText];
const TEXTS: Rule = ["a list of strings that are not empty", (value) => Array.isArray(value) && value.every(isText)];
const FLAG: Rule = ["true or false", (value) => typeof value === "boolean"];
const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];

function someOf(names: readonly unknown[]): Rule {
  return [`one or a list of ${names.join(", ")}`, (value) => [value].flat().every((each) => names.includes(each))];
}

function within([least, most]: readonly [number, number]): Rule {
  const holds = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
  return [`a whole number from ${least} to ${most}`, holds];
}

const RULES: Record<keyof RunOptions, Rule> = {
  engine: TEXT,
  adapter: TEXT,
  cli: TEXT,
  mcp: TEXT,
  against: TEXT,
  baseline: TEXT,
  release: ["n-1 or n", (value) => value === "n-1" || value === "n"],
  spec: [SPECS.join(" or "), (value) => SPECS.some((spec) => spec === value)],
  cases: TEXTS,
  only: TEXTS,
  skip: TEXTS,
  require: TEXTS,
  surface: someOf(["embedding", "cli", "acl"]),
  backend: someOf(BACKENDS),
  phase: within(RANGES.phase),
  seed: within(RANGES.seed),
  jobs: within(RANGES.jobs),
  timeout: within(RANGES.timeout),
  startTimeout: within(RANGES.startTimeout),
  stress: ["a number of seconds below a million", (value) => typeof value === "number" && value >= 0 && value < 1e6],
  shard: [
    "{ index, count }, in whole numbers",
    (value) => Number.isInteger((value as Shard)?.index) && within([0, 9999])[1]((value as Shard).count),
  ],
  updateBaseline: FLAG,
  ignoreBaseline: FLAG,
  bail: FLAG,
  cwd: [
    "a folder",
    (value) => isText(value) && statSync(String(value), { throwIfNoEntry: false })?.isDirectory() === true,
  ],
  env: [
    "an object of strings",
    (value) => isObject(value) && Object.values(value).every((each) => each === undefined || typeof each === "string"),
  ],
  signal: ["an AbortSignal", (value) => isObject(value) && "aborted" in value],
  onProgress: FUNCTION,
  onTrace: FUNCTION,
};

export function checkOptions(options: RunOptions): void {
  if (!isObject(options)) throw new CannotRun("the options must be an object");
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(RULES, name)) {
      const hint = name === "out" || name === "reporter" ? ": give the results to `writeReports` or `render`" : "";
      throw new CannotRun(`there is no option \`${name}\`${hint}`);
    }
    const [expected, holds] = RULES[name as keyof RunOptions];
    // An environment may hold secrets.
    const given = name === "env" ? "" : `, not ${inspect(value, { breakLength: Infinity })}`;
    if (!holds(value)) throw new CannotRun(`the option \`${name}\` must be ${expected}${given}`);
  }
  const { updateBaseline, ignoreBaseline, baseline, bail, shard, jobs = 1, onTrace } = options;
  if (ignoreBaseline && (updateBaseline || baseline !== undefined))
    throw new CannotRun(`--ignore-baseline contradicts --${updateBaseline ? "update-" : ""}baseline`);
  if (updateBaseline && bail) throw new CannotRun("--update-baseline needs a whole run, which --bail would cut short");
  if (updateBaseline && shard)
    throw new CannotRun("a shard sees too little to update a baseline: give that to `merge`");
  if (shard && !(shard.index >= 1 && shard.index <= shard.count)) {
    throw new CannotRun(`--shard ${shard.index}/${shard.count}: shards count from 1 to ${shard.count}`);
  }
  if (onTrace && jobs > 1) throw new CannotRun(`--trace follows one process, so --jobs ${jobs} cannot take effect`);
}

/** What only the plan can show. A rerun command narrows a run's selection, so that alone makes no target option idle. */
export function checkEffect(options: RunOptions, { target, facts, cases, scope, baseline }: Plan): void {
  const { phase, spec, against, backend = [], stress } = options;
  const idle = (option: string, cause: string): CannotRun => new CannotRun(`${option} has no effect: ${cause}`);
  if (options.updateBaseline && (options.baseline ?? baseline) === undefined)
    throw new CannotRun("--update-baseline needs --baseline FILE, or `baseline` in the target's file");
  if (options.ignoreBaseline && baseline === undefined) throw idle("--ignore-baseline", "the target names none");
  if (target.surfaces.every((surface) => surface === "acl")) {
    const [name] =
      Object.entries({ phase, spec, against, backend: [backend].flat()[0] }).find(([, value]) => value !== undefined) ??
      [];
    if (name) throw idle(`--${name}`, "it is for a Tsumugi engine, and the target is only an MCP server");
  }
  const claim = target.surfaces.includes("cli") ? undefined : facts.target.embedding?.phase;
  if (phase !== undefined && claim !== undefined && phase > claim) {
    throw idle(`--phase ${phase}`, `the adapter claims phase ${claim}, and only its \`describe\` can raise that`);
  }
  const { only, tables } = scope.selection;
  if (against && only.length + tables.length === 0 && !cases.some(({ id }) => id.includes("/against"))) {
    throw idle("--against", "the two engines have no selected surface in common");
  }
  if (stress && !cases.some(({ sampled }) => sampled)) throw idle("--stress", "no generator or race is selected");
}
