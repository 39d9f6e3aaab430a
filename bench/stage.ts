/** A scratch folder with the package as it is installed, and the three ways to call it. */
import { randomInt } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stringify } from "yaml";
import type { Results, RunOptions } from "../runner/run.ts";
import { COMMAND } from "../scripts/bundles.ts";
import { writeHolders } from "../scripts/holders.ts";
import { buildJavaScript, compileEach, PROJECT, readFiles } from "../scripts/javascript.ts";
import { type Row, type Running, runToEnd, type Sample, timed } from "./measure.ts";

export const REFERENCE: string[] = ["--engine", "reference"];
export const JOBS = 2;

/** The options of `npm run bench`. */
export interface Choices {
  rounds: number;
  engine?: string;
  adapter?: string;
  released?: string;
  faults?: string[];
}

export type Section = (stage: Stage, choices: Choices) => Promise<Row[]>;

export interface Usage {
  wallMs: number;
  /** The CPU time of the runner and its workers. */
  kitMs: number;
  /** That of all which they started. */
  othersMs: number;
  /** The most that one of the kit's processes held. */
  peakMb: number;
}

/** Node cannot tell the CPU time of its children. The last line of `times` does, as in `0m1.5s 0m0.2s`. */
const WITH_TIMES = ["sh", "-c", '"$@"; code=$?; times > times; exit $code', "sh"];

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
    await writeHolders(this.path("dist"));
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

  /** `preload` is one of bench/subjects, loaded into each Node process. It writes to the folder that this returns. */
  async observed(args: string[], preload: string, worstExit?: number, kit: string = this.folder): Promise<string> {
    const notes = mkdtempSync(this.path("notes-"));
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(this.path(preload))}`, BENCH_NOTES: notes };
    await runToEnd([...WITH_TIMES, process.execPath, join(kit, "dist", COMMAND), ...args], this.folder, {
      env,
      worstExit,
    });
    return notes;
  }

  /** Of one run. `kit` is the folder of another build. */
  async usage(args: string[], { worstExit, kit }: { worstExit?: number; kit?: string } = {}): Promise<Usage> {
    const began = performance.now();
    const notes = await this.observed(args, "usage.js", worstExit, kit);
    const wallMs = performance.now() - began;
    const own = readdirSync(notes).map(
      (file): NodeJS.ResourceUsage => JSON.parse(readFileSync(join(notes, file), "utf8")),
    );
    const kitMs = own.reduce((sum, { userCPUTime, systemCPUTime }) => sum + userCPUTime + systemCPUTime, 0) / 1000;
    const times = [...readFileSync(this.path("times"), "utf8").matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
    const allMs = times.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0) * 1000;
    return { wallMs, kitMs, othersMs: allMs - kitMs, peakMb: Math.max(...own.map(({ maxRSS }) => maxRSS)) / 1000 };
  }

  /** New scripts on every run, so that nothing can be tuned to them. */
  trivialTable(size: number, format = "json"): { engine: string; table: string; args: string[] } {
    const rows = Array.from({ length: size }, (_, index) => ({
      name: `row-${index}`,
      clause: "run-reports-its-backend",
      script: `let x = ${randomInt(1e9)}`,
      expect: { outcome: { kind: "Completed" } },
    }));
    const [engine, table] = [this.path("idle-adapter.js"), this.path(`table-${size}.${format}`)];
    writeFileSync(table, (format === "json" ? JSON.stringify : stringify)({ requirement: "TM-AT-17", rows }));
    return { engine, table, args: ["--engine", engine, "--cases", table] };
  }

  /** The same table and adapter with no kit. */
  vitest(table: string): Sample {
    const command = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "table.test.js"];
    return timed(() => runToEnd(command, this.folder, { env: { BENCH_TABLE: table } }));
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
