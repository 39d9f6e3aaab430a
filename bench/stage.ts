/** A scratch folder with the package as it is installed, and the three ways to call it. */
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Results, RunOptions } from "../runner/run.ts";
import { COMMAND } from "../scripts/bundles.ts";
import { buildJavaScript, compileEach, PROJECT, readFiles } from "../scripts/javascript.ts";
import { runToEnd, type Sample, timed } from "./measure.ts";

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

  /** `preload` is one of bench/subjects, loaded into each Node process. It writes to the folder in `BENCH_NOTES`. */
  async observed(args: string[], preload: string): Promise<string> {
    const notes = mkdtempSync(this.path("notes-"));
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(this.path(preload))}`, BENCH_NOTES: notes };
    await runToEnd([process.execPath, `dist/${COMMAND}`, ...args], this.folder, env);
    return notes;
  }

  /** The most that one of the kit's processes held, in MB. */
  async peakMemory(args: string[]): Promise<number> {
    const notes = await this.observed(args, "memory.js");
    return Math.max(...readdirSync(notes).map((file) => Number(readFileSync(join(notes, file), "utf8")))) / 1000;
  }

  installed(...args: string[]): Sample {
    return timed(() => runToEnd([process.execPath, `dist/${COMMAND}`, ...args], this.folder));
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
