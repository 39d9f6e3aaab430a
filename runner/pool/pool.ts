/** The workers of one run, and the scratch folder that they share. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { blamingDisk } from "../../harness/disk-failure.ts";
import { CannotRun, EngineDied } from "../../harness/errors.ts";
import { makeScratch, removeScratch } from "../folders.ts";
import type { PlacedBuildStep } from "../input/target.ts";
import type { Settings } from "../options.ts";
import { OrphanCleaner } from "./orphan-cleaner.ts";
import { Worker } from "./worker.ts";

export class Pool {
  /** How long the latest worker took to start and load. */
  loadMs = 0;
  readonly #settings: Settings;
  readonly #onTrace: ((line: string) => void) | undefined;
  readonly #scratch: string;
  #cleaner: OrphanCleaner | undefined;
  readonly #workers: Worker[] = [];
  #closed: Promise<void> | undefined;
  readonly #closing = new AbortController();
  #building: Promise<void> | undefined;

  constructor(settings: Settings, onTrace?: (line: string) => void) {
    this.#settings = settings;
    this.#onTrace = onTrace;
    try {
      this.#scratch = makeScratch();
    } catch (error) {
      throw new CannotRun(`cannot make a scratch folder: ${(error as Error).message}`);
    }
  }

  get closed(): boolean {
    return this.#closed !== undefined;
  }

  /** A worker that has loaded nothing yet. */
  spawn(): Worker {
    if (this.closed) throw new CannotRun("the run has ended");
    let worker: Worker;
    try {
      worker = new Worker(mkdtempSync(join(this.#scratch, "w")), this.#settings, this.#onTrace);
    } catch (error) {
      throw blamingDisk(error);
    }
    this.#workers.push(worker);
    // Second, so that it starts while the worker does.
    this.#cleaner ??= new OrphanCleaner(this.#scratch);
    const report = (): void => this.#cleaner?.watch(this.#workers.flatMap(({ livePid }) => livePid ?? []));
    report();
    void worker.ended.then(report);
    return worker;
  }

  /** A worker with the target built, and it and the suites loaded. A `lazy` one loads only the suites of its jobs. */
  async start({ lazy = false } = {}): Promise<Worker> {
    const built = this.#building !== undefined;
    if (built) await this.#building;
    const began = Date.now();
    const worker = this.spawn();
    let steps: PlacedBuildStep[];
    try {
      steps = await starting(worker.request("load", { settings: this.#settings, folder: worker.folder, built, lazy }));
    } catch (error) {
      await worker.stop();
      throw error;
    }
    this.loadMs = Date.now() - began;
    if (steps.length === 0) return worker;
    // This worker has read the target's module, and may hold imports that the build replaces.
    await worker.stop();
    this.#building ??= import("./build.ts").then(({ build }) =>
      build(steps, this.#settings.callerEnv, this.#closing.signal),
    );
    return this.start({ lazy });
  }

  close(): Promise<void> {
    this.#closing.abort();
    // Whoever started a worker hears of a failed build.
    const building = this.#building?.catch(() => {});
    this.#closed ??= Promise.all([building, ...this.#workers.map((worker) => worker.stop())]).then(() => {
      removeScratch(this.#scratch);
      this.#cleaner?.dismiss();
    });
    return this.#closed;
  }
}

/** A worker that dies before any case has begun shows a target that will not start. */
export async function starting<T>(request: Promise<T>): Promise<T> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof EngineDied)) throw error;
    const { how, stderr } = error.death;
    const hint = how === "timeout" ? " (--start-timeout allows more)" : "";
    throw new CannotRun(`the target did not start: ${error.message}${hint}\n${stderr}`.trimEnd());
  }
}
