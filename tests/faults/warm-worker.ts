/** One worker for several short runs, each on a target of its own. Starting a worker would be most of such a run. */
import type { executePlan } from "../../runner/execute.ts";
import { type RunOptions, type Settings, settingsOf } from "../../runner/options.ts";
import type { Pool } from "../../runner/pool/pool.ts";
import type { Worker } from "../../runner/pool/worker.ts";
import type { Results } from "../../runner/run.ts";

/** A worker keeps the modules and listeners of every run that it has had. */
const RUNS_PER_WORKER = 10;

/** From a build of the kit, whose workers start without a compiler. */
export interface BuiltKit {
  Pool: typeof Pool;
  executePlan: typeof executePlan;
}

export class WarmWorker {
  readonly #kit: BuiltKit;
  #pool: Pool | undefined;
  #worker: Worker | undefined;
  #runs = 0;

  constructor(kit: BuiltKit) {
    this.#kit = kit;
  }

  /** As `runTarget` with one job, no baseline and no `bail`. Node loads a module once, so each engine needs a new path. */
  async run(options: RunOptions): Promise<Results> {
    const began = performance.now();
    const settings = settingsOf({ ...options, jobs: 1 });
    try {
      const worker = await this.#loaded(settings);
      const plan = await worker.request("plan", null);
      const pool = { closed: false, loadMs: 60_000, start: () => this.#loaded(settings), close: async () => {} };
      const workers = [Promise.resolve(worker)];
      return await this.#kit.executePlan(plan, { pool, workers, settings, options, baseline: undefined, began });
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#pool?.close();
    this.#pool = this.#worker = undefined;
    this.#runs = 0;
  }

  async #loaded(settings: Settings): Promise<Worker> {
    if (!this.#worker?.alive || this.#runs === RUNS_PER_WORKER) await this.close();
    this.#runs++;
    this.#pool ??= new this.#kit.Pool(settings);
    this.#worker ??= this.#pool.spawn();
    await this.#worker.request("load", { settings, folder: this.#worker.folder, built: true });
    return this.#worker;
  }
}
