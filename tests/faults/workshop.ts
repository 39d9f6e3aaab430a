/** Scratch copies of the kit and of impl/ as plain JavaScript, so that hundreds of runs do not each start a compiler. */
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildContext, context } from "esbuild";
import { join as shellJoin } from "shlex";
import { bundleOptions } from "../../impl/bundle.ts";
import type { runTarget } from "../../runner/run.ts";
import { buildJavaScript, compileEach, type Files, PROJECT, readFiles } from "../../scripts/javascript.ts";
import { type Patch, patched } from "./patch.ts";

export function readReference(): Files {
  return readFiles(join(PROJECT, "impl"), ["**"]);
}

/** A copy of the reference that takes one patch at a time. */
export interface ScratchEngine {
  withPatch<T>(patch: Patch, use: (run: typeof runTarget) => Promise<T>): Promise<T>;
}

export class Workshop {
  readonly #folder = mkdtempSync(join(tmpdir(), "capconf-patched-"));
  readonly #reference = readReference();
  readonly #bundlers: BuildContext[] = [];
  readonly #runner = this.#buildKit();

  async newEngine(): Promise<ScratchEngine> {
    const runner = await this.#runner;
    const engine = join(mkdtempSync(join(this.#folder, "engine-")), "impl");
    symlinkSync(join(this.#folder, "adapter"), join(engine, "../adapter"), "junction");
    await compileEach(engine, this.#reference);
    // It remembers the parsed MCP SDK, which is most of the server and of the time to bundle it.
    const outfile = join(engine, "../server.cjs");
    const bundler = await context({ ...bundleOptions(join(engine, "acl/index.js")), outfile });
    this.#bundlers.push(bundler);
    return {
      withPatch: async (patch, use) => {
        const changed = patched(patch, this.#reference);
        try {
          await compileEach(engine, changed);
          let bundled: Promise<unknown> | undefined;
          return await use(async (options) => {
            const isServer = String(options.surface) === "acl";
            if (isServer) bundled ??= bundler.rebuild();
            await bundled;
            const server = isServer && { mcp: shellJoin([process.execPath, outfile]) };
            return runner.runTarget({ engine: patch.spec ? join(engine, "later") : engine, ...server, ...options });
          });
        } finally {
          await compileEach(engine, new Map([...this.#reference].filter(([file]) => changed.has(file))));
        }
      },
    };
  }

  remove(): void {
    for (const bundler of this.#bundlers.splice(0)) void bundler.dispose();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #buildKit(): Promise<{ runTarget: typeof runTarget }> {
    cpSync(join(PROJECT, "package.json"), join(this.#folder, "package.json"));
    symlinkSync(join(PROJECT, "node_modules"), join(this.#folder, "node_modules"), "junction");
    await buildJavaScript(this.#folder);
    return import(pathToFileURL(join(this.#folder, "runner/library/run.js")).href);
  }
}
