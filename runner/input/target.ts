/** Turns `--engine` and the shorthands into one definition of a target. */

import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { LATER_SPEC, type Spec } from "../../adapter/names.ts";
import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import type { BuildStep } from "../../adapter/target/build.ts";
import { type AclTarget, isAdapter, Target } from "../../adapter/target/index.ts";
import type { Surface } from "../../harness/case.ts";
import { CannotRun } from "../../harness/errors.ts";
import type { Settings, TargetOptions } from "../options.ts";
import { checkIsFile, findModule, isFile, isModule, loadFile, loadModule } from "./modules.ts";
import { checkKeysTakeEffect } from "./target-keys.ts";

const TARGET_FILES = ["capconf.yaml", "capconf.yml", "capconf.json"];
const SURFACES: Surface[] = ["embedding", "cli", "acl"];

export interface DefinedTarget {
  /** An adapter that it named by its module has been loaded. */
  definition: Target;
  /** What its paths are relative to. */
  folder: string;
}

export function surfacesOf(definition: Target): Surface[] {
  return SURFACES.filter((surface) => definition[surface] !== undefined);
}

/** What names the target's file or module. None if the shorthands stand alone. */
function engineOf({ engine, adapter, cli, mcp }: TargetOptions, callerFolder: string): string | undefined {
  if ([engine, adapter, cli, mcp].some((given) => given !== undefined)) return engine;
  const found = targetFileIn(callerFolder);
  if (found) return found;
  throw new CannotRun("name a target with --engine, --adapter, --cli or --mcp; `--engine reference` is built in");
}

export type PlacedBuildStep = BuildStep & { cwd: string };

/** What to run before the targets of a run are loaded. It loads no adapter module, which may be among what is built. */
export async function buildStepsOf({ target, against, callerFolder }: Settings): Promise<PlacedBuildStep[]> {
  const placed: PlacedBuildStep[] = [];
  for (const engine of new Set([engineOf(target, callerFolder), against])) {
    if (engine === undefined) continue;
    const { definition, folder } = await readTarget(engine, callerFolder);
    const { build = [] } = definition;
    const steps = typeof build === "string" || typeof build[0] === "string" ? [{ command: build }] : build;
    placed.push(...(steps as BuildStep[]).map((step) => ({ ...step, cwd: resolve(folder, step.cwd ?? "") })));
  }
  return placed;
}

export async function defineTarget(options: TargetOptions, callerFolder: string): Promise<DefinedTarget> {
  const { adapter, cli, mcp, release, phase, spec } = options;
  const engine = engineOf(options, callerFolder);
  const { definition, folder }: DefinedTarget =
    engine === undefined ? { definition: {}, folder: callerFolder } : await readTarget(engine, callerFolder, spec);

  if (definition.handle) {
    if (surfacesOf(definition).length > 0 || (adapter ?? cli ?? mcp) !== undefined) {
      throw new CannotRun(`${engine}: handle: it is tested alone, so give the other surfaces a target of their own`);
    }
    // It is started and supervised as an adapter is.
    definition.embedding = definition.handle;
  }
  if (adapter !== undefined) {
    const { embedding } = definition;
    definition.embedding = {
      ...(typeof embedding === "object" && !isAdapter(embedding) && embedding),
      command: adapter,
    };
  }
  if (mcp !== undefined) definition.acl = { ...definition.acl, command: mcp };
  if (cli !== undefined) definition.cli = { ...definition.cli, command: await anchoredCommand(cli, callerFolder) };
  if (release && !definition.cli) throw new CannotRun("--release describes a command, and the target has none (--cli)");
  if (spec && (definition.embedding || definition.cli)) definition.spec = spec;
  if (definition.cli && release) definition.cli.release = release;
  if (definition.cli && phase !== undefined) definition.cli.phase = phase;
  if (typeof definition.embedding === "string") {
    definition.embedding = await loadAdapter(resolve(folder, definition.embedding));
  }
  if (surfacesOf(definition).length === 0) {
    throw new CannotRun(`${engine} has no surface to test: give it \`embedding\`, \`cli\` or \`acl\``);
  }
  await checkKeysTakeEffect({ definition, folder }, engine ?? "the target");
  return { definition, folder };
}

/** The tables that a target lists, as absolute paths. */
export function ownTablesOf({ definition, folder }: DefinedTarget): string[] {
  return (definition.cases ?? []).map((file) => resolve(folder, file));
}

/** What a target adds to the cases, without loading its adapter, which may not work yet. There may be no target. */
export async function findOwnCases(
  options: Settings["target"],
  callerFolder: string,
): Promise<{ ownTables: string[]; acl?: AclTarget; spec?: Spec }> {
  const engine = options.engine ?? targetFileIn(callerFolder);
  if (engine === undefined) return { ownTables: [] };
  const target = await readTarget(engine, callerFolder);
  const tables = ownTablesOf(target);
  const replaced = tables.find((table) => isFile(table) && realpathSync.native(table) === options.replacing);
  if (replaced)
    throw new CannotRun(`will not replace ${replaced}, which the target lists in \`cases\`: name another folder`);
  return { ownTables: tables, acl: target.definition.acl, spec: target.definition.spec };
}

function targetFileIn(folder: string): string | undefined {
  const found = TARGET_FILES.map((name) => join(folder, name)).filter((path) => existsSync(path));
  if (found.length > 1)
    throw new CannotRun(`there are several target files, ${found.join(" and ")}: name one with --engine`);
  return found[0];
}

async function readTarget(engine: string, callerFolder: string, spec?: Spec): Promise<DefinedTarget> {
  const reference = spec === LATER_SPEC ? "../../impl/later" : "../../impl";
  const path =
    engine === "reference" ? fileURLToPath(new URL(reference, import.meta.url)) : resolve(callerFolder, engine);
  const file = targetFileIn(path) ?? (await findModule(path));
  if (!file) {
    if (existsSync(path) && !statSync(path).isDirectory()) checkIsFile(path);
    const cause = existsSync(path) ? "holds no capconf.yaml, index module or package.json main" : "does not exist";
    throw new CannotRun(`cannot load the target ${engine}: ${path} ${cause}`);
  }
  const folder = dirname(file);
  const data = await loadFile(file).catch((error: Error) => {
    if (isModule(file) || /\.(ya?ml|jsonc?)$/i.test(file)) throw error;
    throw new CannotRun(`${error.message}. If it is a program, name it with --cli, --adapter or --mcp`);
  });
  if (isAdapter(data)) return { definition: { embedding: data }, folder };
  if (isModule(file) && ![...SURFACES, "handle" as const].some((surface) => (data as Target | null)?.[surface])) {
    throw new CannotRun(
      `${file} has no usable export: its default export must be an adapter, with \`describe\`, or a target, with \`embedding\`, \`cli\` or \`acl\``,
    );
  }
  const definition =
    Target.safeParse(data, { jitless: true }).data ?? (await import("./documents.ts")).parseAs(Target, data, file);
  return { definition, folder };
}

async function loadAdapter(path: string): Promise<EmbeddingAdapter> {
  const file = await findModule(path);
  if (!file) throw new CannotRun(`embedding: ${path} does not exist. A command is written as { command: … }`);
  const adapter = await loadModule(file);
  if (isAdapter(adapter)) return adapter;
  throw new CannotRun(
    `${basename(file)} has no usable export: its default export must be an adapter, with \`describe\``,
  );
}

/** A target's own command is relative to its file, but one on the command line is relative to the caller. */
async function anchoredCommand(command: string, callerFolder: string): Promise<string[]> {
  const { anchored } = await import("../../harness/drivers/cli/launcher.ts");
  const { commandWords } = await import("../../harness/process/command.ts");
  return anchored(await commandWords(command), callerFolder);
}
