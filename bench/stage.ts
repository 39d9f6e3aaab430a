/** A scratch folder with the package as it is installed, and the three ways to call it. */
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Results, RunOptions } from "../runner/run.ts";
import { COMMAND } from "../scripts/bundles.ts";
import { buildJavaScript, compileEach, PROJECT, readFiles } from "../scripts/javascript.ts";
import { type Running, runToEnd, type Sample, timed } from "./measure.ts";

async function withCommandsBuilt(part: unknown): Promise<unknown> {
  if (typeof part === "function") return part();
  if (typeof part !== "object" || part === null || Array.isArray(part)) return part;
  const members = Object.entries(part).map(async ([key, member]) => [key, await withCommandsBuilt(member)]);
  return Object.fromEntries(await Promise.all(members));
}

export class Stage {
  readonly folder: string = mkdtempSync(join(tmpdir(), "capconf-bench-"));

  async build(): Promise<void> {
    cpSync(join(PROJECT, "package.json"), this.path("package.json"));
    symlinkSync(join(PROJECT, "node_modules"), this.path("node_modules"), "junction");
    await buildJavaScript(this.path("dist"));
    await compileEach(this.folder, readFiles(join(PROJECT, "bench/subjects"), ["*"]));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  run(args: string[], how?: Running): Promise<void> {
    return runToEnd([process.execPath, `dist/${COMMAND}`, ...args], this.folder, how);
  }

  /** The reference as a target file. It otherwise builds its commands during a run, which is no cost of the kit's. */
  async builtReference(): Promise<string> {
    const { default: target } = await import(pathToFileURL(this.path("dist/impl/index.js")).href);
    const file = this.path("dist/impl/built.json");
    writeFileSync(file, JSON.stringify(await withCommandsBuilt(target)));
    return file;
  }

  /** `preload` is one of bench/subjects, loaded into each Node process. It writes to the folder in `BENCH_NOTES`. */
  async observed(args: string[], preload: string, worstExit?: number): Promise<string> {
    const notes = mkdtempSync(this.path("notes-"));
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(this.path(preload))}`, BENCH_NOTES: notes };
    await this.run(args, { env, worstExit });
    return notes;
  }

  /** The most that one of the kit's processes held, in MB. */
  async peakMemory(args: string[]): Promise<number> {
    const notes = await this.observed(args, "memory.js");
    return Math.max(...readdirSync(notes).map((file) => Number(readFileSync(join(notes, file), "utf8")))) / 1000;
  }

  installed(...args: string[]): Sample {
    return timed(() => this.run(args));
  }

  checkout(...args: string[]): Sample {
    return timed(() => runToEnd(["npx", "tsx", "runner", ...args], PROJECT));
  }

  library(options: RunOptions): Sample {
    return timed(async () => {
      const { runTarget } = await import(pathToFileURL(this.path("dist/runner/library/run.js")).href);
      const { gate }: Results = await runTarget(options);
      if (!gate.holds) throw new Error(gate.problems.join("; "));
    });
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
