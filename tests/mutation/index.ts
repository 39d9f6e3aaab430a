/** `npm run mutation`: how many of Stryker's mutants of the reference do the conformance cases kill? */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Command } from "commander";
import picomatch from "picomatch";
import writeFileAtomic from "write-file-atomic";
import { PROJECT } from "../../scripts/javascript.ts";
import { batchesOf, byNovelty, type Coverage, cover } from "./batches.ts";
import { type Fate, hunt } from "./hunt.ts";
import { Lane, prepare } from "./lane.ts";
import { instrument, type Mutant, shuffled, withSwitches } from "./mutants.ts";
import { report } from "./report.ts";

const command = new Command("npm run mutation --")
  .description("Goes on from the last run: new cases are measured, and survivors meet cases that they have not met.")
  .argument(
    "[patterns...]",
    "globs of files under impl/ or of mutants' keys; GLOB=REGEXP tries only such cases or clauses",
  )
  .option("--fresh", "forget the earlier runs, as is needed after changing a case or the engine")
  .option("--seed <n>", "chooses the sample", Number, 1)
  .option("--sample <n>", "how many mutants", Number, 1000)
  .option("--seconds <n>", "roughly how long to try each mutant", Number, 2)
  .option("--jobs <n>", "mutants to try at once", Number, availableParallelism())
  .parse();
const options = command.opts<{ fresh?: boolean; seed: number; sample: number; seconds: number; jobs: number }>();
if (process.getuid?.() === 0)
  command.error("run this as an ordinary user: a mutant may misroute a path that it writes to");

/** What is kept between runs. */
interface Memory {
  /** The sample's keys. Coverage names a mutant by its place here. */
  keys: string[];
  coverage: Record<string, Coverage>;
  fates: Record<string, Fate>;
}

const SAVE_EVERY_MS = 20_000;
const memoryFile = join(PROJECT, ".stryker-tmp", `${options.seed}-${options.sample}.json`);

function recall(mutants: Mutant[]): Memory {
  if (!options.fresh && existsSync(memoryFile)) return JSON.parse(readFileSync(memoryFile, "utf8"));
  const drawn = shuffled(mutants, options.seed).slice(0, options.sample);
  return { keys: drawn.map(({ key }) => key), coverage: {}, fates: {} };
}

/** The cases to try on a mutant, if any pattern names it. */
function aimAt({ key, file }: Mutant): RegExp | undefined {
  const patterns = (command.args.length > 0 ? command.args : ["**"]).map((pattern) => pattern.split("="));
  const named = patterns.find(([glob = ""]) => [key, file].some((word) => picomatch.isMatch(word, glob)));
  return named && new RegExp(named[1] ?? "", "i");
}

const { mutants, files } = await instrument();
const memory = recall(mutants);
const sample = memory.keys.map((key) => mutants.find((mutant) => mutant.key === key));
const folder = mkdtempSync(join(tmpdir(), "capconf-mutants-"));
await prepare(folder, withSwitches(files, sample));
const lanes = Array.from({ length: options.jobs }, () => new Lane(folder));

async function inLanes<T>(what: string, items: T[], work: (lane: Lane, item: T) => Promise<void>): Promise<void> {
  let done = 0;
  const save = (): void => {
    mkdirSync(dirname(memoryFile), { recursive: true });
    writeFileAtomic.sync(memoryFile, JSON.stringify(memory));
    console.error(`${done} of ${items.length} ${what}`);
  };
  const saving = setInterval(save, SAVE_EVERY_MS).unref();
  const queue = items.values();
  const drain = async (lane: Lane): Promise<void> => {
    for (const item of queue) {
      await work(lane, item);
      done++;
    }
  };
  await Promise.all(lanes.map(drain));
  clearInterval(saving);
  save();
}

try {
  const [first] = lanes as [Lane];
  const { plan, atLoad } = await first.survey();
  const batches = batchesOf(plan);
  const unmeasured = batches.filter(({ key }) => !memory.coverage[key]);
  await inLanes("batches measured", unmeasured, async (lane, batch) => {
    memory.coverage[batch.key] = await cover(lane, batch);
  });

  const { fates } = memory;
  const covered = byNovelty(batches.map((batch) => ({ ...batch, ...(memory.coverage[batch.key] as Coverage) })));
  const present = sample.filter((mutant) => mutant !== undefined);
  const alive = present.filter((mutant) => !fates[mutant.key]?.killer && aimAt(mutant));
  await inLanes("mutants tried", alive, async (lane, mutant) => {
    const effort = { budgetMs: options.seconds * 1000, aim: aimAt(mutant) as RegExp };
    fates[mutant.key] = await hunt(lane, mutant, { sample, batches: covered, atLoad, fates }, effort);
  });
  console.log(report(present, fates, mutants.length));
} finally {
  await Promise.all(lanes.map((lane) => lane.close()));
  rmSync(folder, { recursive: true, force: true });
}
