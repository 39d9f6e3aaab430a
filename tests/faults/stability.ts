/** `npm run stability`: the reference gets the same statuses on a loaded machine, and with other seeds. */
import { Command } from "commander";
import type { RunOptions } from "../../runner/run.ts";
import { loadCases } from "./load.ts";
import { describe } from "./trial.ts";
import { Workshop } from "./workshop.ts";

const { runs, seeds } = new Command("npm run stability --")
  .option("--runs <n>", "default runs", Number, 20)
  .option("--seeds <n>", "runs of the generators with other seeds", Number, 20)
  .parse()
  .opts<{ runs: number; seeds: number }>();

// Nothing else reads the seed.
const generators = (await loadCases()).filter(({ id, sampled }) => sampled && !/\/race\/|\/against$/.test(id));
const plans: RunOptions[] = [
  ...Array.from({ length: seeds }, (_, index) => ({ seed: index + 2, only: generators.map(({ id }) => id) })),
  ...Array.from({ length: runs }, () => ({})),
];

const workshop = new Workshop();
const engine = await workshop.newEngine();
let unstable = 0;
await engine.withPatch({ name: "none", edits: [] }, (run) => {
  const queue = plans.values();
  // Each run already takes every core, so the runs are one another's load.
  const lanes = Array.from({ length: 2 }, async () => {
    for (const plan of queue) {
      const { cases, seed } = await run(plan);
      const others = cases.filter(({ status }) => status !== "pass");
      if (others.length > 0) unstable++;
      const summary = `seed ${seed}: ${cases.length - others.length} of ${cases.length} pass`;
      console.log([summary, ...others.slice(0, 5).map(describe)].join("\n  "));
    }
  });
  return Promise.all(lanes).finally(() => workshop.remove());
});
console.log(`${plans.length - unstable} of ${plans.length} runs pass every case`);
process.exitCode = unstable === 0 ? 0 : 1;
