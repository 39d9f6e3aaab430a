/** `npm run faults`: every seeded fault must be caught. With `--legal`, every legal variant must pass. */
import { availableParallelism } from "node:os";
import { Command } from "commander";
import picomatch from "picomatch";
import { DEFAULT_SPEC, SPECS, type Spec } from "../../adapter/names.ts";
import type { Surface } from "../../harness/case.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import { readCatchers, writeCatchers } from "./catchers.ts";
import { combine } from "./combine.ts";
import { loadCases, loadFaults, loadVariants } from "./load.ts";
import type { Fault, Patch } from "./patch.ts";
import { type Runs, tryFault, tryRule, tryVariant } from "./trial.ts";
import { Workshop } from "./workshop.ts";

const command = new Command("npm run faults --")
  .argument("[patterns...]", "globs of names, areas or requirements; default: all")
  .option("--record", "also note which case catches each fault, so that later runs try it first")
  .option("--legal", "run the legal variants instead")
  .option("--each", "with --legal: one engine for each variant, not as few as can hold them all")
  .option("--language", "change each rule of the language instead: only its prerequisite may fail")
  .option("--only <selectors...>", "with --legal or --language: these cases, not all")
  .option("--surface <name>", "with --language: this surface, not both")
  .option("--jobs <n>", "patches to try at once", Number, availableParallelism())
  .parse();
const {
  record = false,
  legal,
  language,
  each,
  only,
  surface,
  jobs,
} = command.opts<
  Partial<Record<"record" | "legal" | "language" | "each", boolean>> & {
    only?: string[];
    surface?: Surface;
    jobs: number;
  }
>();

function chosen<T extends Patch & { area: string; requirements?: string[] }>(patches: T[]): T[] {
  const matches = picomatch(command.args.length > 0 ? command.args : "*");
  const kept = patches.filter(({ name, area, requirements = [] }) =>
    [name, area, ...requirements].some((word) => matches(word)),
  );
  if (kept.length === 0) command.error(`nothing matches ${command.args.join(" ")}`, { exitCode: 2 });
  return kept;
}

/** Returns the patches that gave a problem. */
async function tryEach<T extends Patch>(
  patches: T[],
  attempt: (runs: Runs, patch: T) => Promise<string[]>,
): Promise<Set<T>> {
  const troubled = new Set<T>();
  const workshop = new Workshop();
  const queue = patches.values();
  const lane = async (): Promise<void> => {
    const engine = await workshop.newEngine();
    for (const patch of queue) {
      const began = performance.now();
      const problems = await engine
        .withPatch(patch, (...runs) => attempt(runs, patch))
        .catch((error: Error) => [error.message]);
      if (problems.length > 0) troubled.add(patch);
      const seconds = ((performance.now() - began) / 1000).toFixed(1);
      console.error(
        [`${problems.length > 0 ? "WRONG" : "ok   "} ${patch.name} (${seconds} s)`, ...problems].join("\n      "),
      );
    }
    await engine.close();
  };
  await Promise.all(Array.from({ length: Math.min(jobs, patches.length) }, lane)).finally(() => workshop.remove());
  return troubled;
}

function printTable(faults: Fault[], missed: Set<Fault>): void {
  console.log("requirement  caught  faults");
  for (const { id } of REQUIREMENTS) {
    const own = faults.filter(({ requirements }) => requirements.includes(id));
    const score = `${own.filter((fault) => !missed.has(fault)).length}/${own.length}`;
    const names = own.map((fault) => (missed.has(fault) ? `MISSED:${fault.name}` : fault.name));
    if (own.length > 0) console.log(`${id.padEnd(11)}  ${score.padStart(6)}  ${names.join(" ")}`);
  }
}

async function runFaults(): Promise<number> {
  const all = await loadFaults();
  const faults = chosen(all);
  const bySpec = new Map(await Promise.all(SPECS.map(async (spec) => [spec, await loadCases([spec])] as const)));
  const casesOf = (spec: Spec = DEFAULT_SPEC) => bySpec.get(spec) ?? [];
  const knowledge = { casesOf, catchers: readCatchers(), record };
  const missed = await tryEach<Fault>(faults, async (runs, fault) => {
    const problems = await tryFault(runs, fault, knowledge);
    // After each, so that an interrupted run keeps what it has found.
    if (record) writeCatchers(knowledge.catchers, all);
    return problems;
  });
  printTable(faults, missed);
  console.log(`\n${faults.length - missed.size} of ${faults.length} faults caught`);
  return missed.size;
}

async function runVariants(): Promise<number> {
  const variants = chosen(await loadVariants());
  const engines = each ? variants.map((variant) => ({ ...variant, parts: [variant] })) : combine(variants);
  const failed = [
    ...(await tryEach(engines, ([run], engine) => tryVariant((options) => run({ only, ...options }), engine))),
  ].flatMap(({ parts }) => parts).length;
  console.log(`${variants.length - failed} of ${variants.length} legal variants pass, in ${engines.length} engines`);
  return failed;
}

async function runRules(): Promise<number> {
  const rules = chosen((await loadFaults()).filter(({ area }) => area === "language"));
  const wrong = await tryEach(rules, ([run], fault) =>
    tryRule((options) => run({ only, ...options }), { ...fault, surface }),
  );
  console.log(`${rules.length - wrong.size} of ${rules.length} changed rules fail their prerequisite alone`);
  return wrong.size;
}

process.exitCode = (await (legal ? runVariants() : language ? runRules() : runFaults())) === 0 ? 0 : 1;
