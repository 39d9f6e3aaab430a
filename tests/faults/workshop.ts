/** Scratch copies of the kit and of impl/ as plain JavaScript, so that hundreds of runs do not each start a compiler. */
import { cpSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildContext, context } from "esbuild";
import { join as shellJoin } from "shlex";
import { bundleOptions } from "../../impl/bundle.ts";
import type { RunOptions, runTarget } from "../../runner/run.ts";
import { buildJavaScript, compileEach, type Files, PROJECT, readFiles } from "../../scripts/javascript.ts";
import { type Patch, patched } from "./patch.ts";
import { type BuiltKit, WarmWorker } from "./warm-worker.ts";

const KIT_ENTRIES = ["runner/pool/pool.ts", "runner/execute.ts"];

/** The last case of the run before may have left a variable set. */
const RESTORE_VARIABLES = `globalThis.firstVariables ??= { ...process.env };
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, globalThis.firstVariables);`;

export function readReference(): Files {
  return readFiles(join(PROJECT, "impl"), ["**"]);
}

/** A copy of the reference that takes one patch at a time. */
export interface ScratchEngine {
  /** `runWarm` is for a few named cases, and uses a worker that has had other runs. */
  withPatch<T>(patch: Patch, use: (run: typeof runTarget, runWarm: typeof runTarget) => Promise<T>): Promise<T>;
  /** Needed only after `runWarm`. */
  close(): Promise<void>;
}

export class Workshop {
  readonly #folder = mkdtempSync(join(tmpdir(), "capconf-patched-"));
  readonly #reference = readReference();
  readonly #bundlers: BuildContext[] = [];
  readonly #kit = this.#buildKit();
  #warmRuns = 0;

  async newEngine(): Promise<ScratchEngine> {
    const kit = await this.#kit;
    const home = mkdtempSync(join(this.#folder, "engine-"));
    const engine = join(home, "impl");
    symlinkSync(join(this.#folder, "adapter"), join(home, "adapter"), "junction");
    await compileEach(engine, this.#reference);
    // It remembers the parsed MCP SDK, which is most of the server and of the time to bundle it.
    const outfile = join(home, "server.cjs");
    const bundler = await context({ ...bundleOptions(join(engine, "acl/index.js")), outfile });
    this.#bundlers.push(bundler);
    const warm = new WarmWorker(kit);
    return {
      withPatch: async (patch, use) => {
        const changed = patched(patch, this.#reference);
        const entry = patch.spec ? "later" : "index";
        let bundled: Promise<unknown> | undefined;
        const withServer = async (options: RunOptions): Promise<RunOptions> => {
          if (String(options.surface) !== "acl") return options;
          bundled ??= bundler.rebuild();
          await bundled;
          return { mcp: shellJoin([process.execPath, outfile]), ...options };
        };
        try {
          await compileEach(engine, changed);
          return await use(
            async (options) => kit.runTarget({ engine: join(engine, entry), ...(await withServer(options)) }),
            async (options) => this.#runMoved(warm, engine, entry, await withServer(options)),
          );
        } finally {
          await compileEach(engine, new Map([...this.#reference].filter(([file]) => changed.has(file))));
        }
      },
      close: () => warm.close(),
    };
  }

  remove(): void {
    for (const bundler of this.#bundlers.splice(0)) void bundler.dispose();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Under a path that the worker has loaded nothing from. */
  async #runMoved(warm: WarmWorker, engine: string, entry: string, options: RunOptions): ReturnType<typeof runTarget> {
    const moved = `${engine}-${++this.#warmRuns}`;
    // The scan of the engine's source passes over this extension.
    writeFileSync(join(engine, "warm.mjs"), `${RESTORE_VARIABLES} export { default } from "./${entry}.js";`);
    renameSync(engine, moved);
    try {
      return await warm.run({ engine: join(moved, "warm.mjs"), ...options });
    } finally {
      renameSync(moved, engine);
    }
  }

  async #buildKit(): Promise<BuiltKit & { runTarget: typeof runTarget }> {
    cpSync(join(PROJECT, "package.json"), join(this.#folder, "package.json"));
    symlinkSync(join(PROJECT, "node_modules"), join(this.#folder, "node_modules"), "junction");
    await buildJavaScript(this.#folder, KIT_ENTRIES);
    const load = (file: string): Promise<object> =>
      import(pathToFileURL(join(this.#folder, file.replace(/ts$/, "js"))).href);
    return Object.assign({}, ...(await Promise.all(["runner/library/run.ts", ...KIT_ENTRIES].map(load))));
  }
}
