/** A long-lived worker of the kit's own, which runs cases with any one mutant switched on. */
import { cpSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { settingsOf } from "../../runner/options.ts";
import type { Plan } from "../../runner/plan/types.ts";
import type { Pool } from "../../runner/pool/pool.ts";
import type { Job, Outcome } from "../../runner/pool/protocol.ts";
import type { Worker } from "../../runner/pool/worker.ts";
import { buildJavaScript, compileEach, type Files, PROJECT, readFiles } from "../../scripts/javascript.ts";
import type { Note, Order } from "./switch.ts";

/** Builds the kit and the switched reference in `folder`. */
export async function prepare(folder: string, switched: Files): Promise<void> {
  cpSync(join(PROJECT, "package.json"), join(folder, "package.json"));
  symlinkSync(join(PROJECT, "node_modules"), join(folder, "node_modules"), "junction");
  await buildJavaScript(folder, ["runner/pool/pool.ts"]);
  // The build has bundled the adapter with an engine that has no switches.
  await compileEach(folder, readFiles(PROJECT, ["impl/adapter/index.ts", "tests/mutation/{switch,target}.ts"]));
  await compileEach(join(folder, "impl"), switched);
  const contents = `export { default as adapter } from "./impl/adapter/index.js";
    export { obey } from "./tests/mutation/switch.js";`;
  await build({
    stdin: { contents, resolveDir: folder },
    outfile: join(folder, "engine.cjs"),
    banner: { js: '"use strict";' },
    bundle: true,
    platform: "node",
    packages: "external",
    logLevel: "error",
  });
}

export interface Played {
  /** The jobs that did not pass. A skip counts as neither. */
  failed: Job[];
  endedWorker: boolean;
}

export class Lane {
  readonly #folder: string;
  readonly #pool: Promise<Pool>;
  #worker: Worker | undefined;
  #plan: Plan | undefined;
  #atLoad: number[] = [];
  #serial = 0;

  constructor(prepared: string) {
    this.#folder = mkdtempSync(join(prepared, "lane-"));
    const env = { ...process.env, TMPDIR: this.#folder, TEMP: this.#folder };
    const settings = settingsOf({ engine: join(prepared, "tests/mutation/target.js"), env, cwd: this.#folder });
    const module = import(pathToFileURL(join(prepared, "runner/pool/pool.js")).href);
    this.#pool = module.then(({ Pool }) => new Pool(settings));
  }

  /** `atLoad` is what the embedded engine reaches as it loads. */
  async survey(): Promise<{ plan: Plan; atLoad: number[] }> {
    await this.#ready();
    return { plan: this.#plan as Plan, atLoad: this.#atLoad };
  }

  async play(jobs: Job[], order: Omit<Order, "serial">): Promise<Played> {
    const worker = await this.#ready();
    const outcomes: Outcome[] = [];
    worker.onOutcome = (outcome) => outcomes.push(outcome);
    this.#give(order);
    try {
      if ((await worker.request("run", { jobs, stressSeconds: 0 })).mustRestart) await worker.stop();
    } catch (error) {
      const { death } = error as Pick<Job, "death">;
      const culprit = jobs[outcomes.length];
      if (!death) throw error;
      // Some cases expect the death, so the case itself must judge it.
      if (culprit && !culprit.death) return { ...(await this.play([{ ...culprit, death }], order)), endedWorker: true };
    }
    const failed = jobs.filter((_, index) => "findings" in (outcomes[index]?.verdict ?? {}));
    return { failed: failed.map((job) => ({ ...job, death: undefined })), endedWorker: !worker.alive };
  }

  /** What the switches have noted since the last call. */
  takeNotes(): Note[] {
    const file = join(this.#folder, "reached");
    const lines = readFileSync(file, { encoding: "utf8", flag: "a+" }).split("\n").slice(0, -1);
    writeFileSync(file, "");
    return lines.map((line) => JSON.parse(line));
  }

  async restart(): Promise<void> {
    await this.#worker?.stop();
  }

  async close(): Promise<void> {
    await (await this.#pool).close();
  }

  #give(order: Omit<Order, "serial">): void {
    writeFileSync(join(this.#folder, "order"), JSON.stringify({ ...order, serial: this.#serial++ }));
  }

  async #ready(): Promise<Worker> {
    if (this.#worker?.alive) return this.#worker;
    this.#give(this.#plan ? { mostHits: Number.MAX_SAFE_INTEGER } : {});
    this.#worker = await (await this.#pool).start();
    if (!this.#plan) {
      this.#atLoad = this.takeNotes().flatMap(({ mutants }) => mutants);
      this.#plan = await this.#worker.request("plan", null);
      this.takeNotes();
    }
    await this.#worker.request("adopt", this.#plan.facts);
    return this.#worker;
  }
}
