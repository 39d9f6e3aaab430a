/** Scratch copies of the kit and of impl/ as plain JavaScript, so that hundreds of runs do not each start a compiler. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { transform } from "esbuild";
import { globSync } from "tinyglobby";
import type { runTarget } from "../../runner/run.ts";
import { type Patch, patched } from "./patch.ts";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const KIT = ["adapter", "fakes", "vectors", "suites", "runner", "reports"];

/** Texts by relative path. */
type Files = Map<string, string>;

export function readFolder(folder: string): Files {
  const cwd = join(PROJECT, folder);
  return new Map(globSync("**/*", { cwd }).map((file) => [file, readFileSync(join(cwd, file), "utf8")]));
}

async function compileInto(folder: string, files: Files): Promise<void> {
  const compiling = [...files].map(async ([file, text]) => {
    const path = join(folder, file.replace(/\.ts$/, ".js"));
    mkdirSync(dirname(path), { recursive: true });
    if (!file.endsWith(".ts")) return writeFileSync(path, text);
    const { code } = await transform(text, { loader: "ts", sourcefile: file, charset: "utf8" });
    writeFileSync(path, code.replace(/("\.\.?\/[^"]*)\.ts"/g, '$1.js"'));
  });
  await Promise.all(compiling);
}

/** A copy of the reference that takes one patch at a time. */
export interface ScratchEngine {
  withPatch<T>(patch: Patch, use: (run: typeof runTarget) => Promise<T>): Promise<T>;
}

export class Workshop {
  readonly #folder = mkdtempSync(join(tmpdir(), "capconf-patched-"));
  readonly #reference = readFolder("impl");
  readonly #runner = this.#buildKit();

  async newEngine(): Promise<ScratchEngine> {
    const runner = await this.#runner;
    const engine = join(mkdtempSync(join(this.#folder, "engine-")), "impl");
    symlinkSync(join(this.#folder, "adapter"), join(engine, "../adapter"), "junction");
    await compileInto(engine, this.#reference);
    return {
      withPatch: async (patch, use) => {
        const changed = patched(patch, this.#reference);
        try {
          await compileInto(engine, changed);
          return await use((options) => runner.runTarget({ engine, ...options }));
        } finally {
          await compileInto(engine, new Map([...this.#reference].filter(([file]) => changed.has(file))));
        }
      },
    };
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #buildKit(): Promise<{ runTarget: typeof runTarget }> {
    writeFileSync(join(this.#folder, "package.json"), readFileSync(join(PROJECT, "package.json")));
    symlinkSync(join(PROJECT, "node_modules"), join(this.#folder, "node_modules"), "junction");
    await Promise.all(KIT.map((folder) => compileInto(join(this.#folder, folder), readFolder(folder))));
    return import(pathToFileURL(join(this.#folder, "runner/run.js")).href);
  }
}
