/** The target's command, made to work from any folder. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import type { CliTarget } from "../../adapter/target/cli.ts";
import type { LoadedTarget } from "../case.ts";
import { CannotRun } from "../errors.ts";
import { commandWords } from "../process/command.ts";
import type { Release } from "./invocation.ts";

/** What programs need in order to start at all. Nothing else of the caller's environment reaches a case. */
const START_UP_VARIABLES =
  /^(PATH|PATHEXT|HOME|USERPROFILE|SYSTEMROOT|TMPDIR|TEMP|(DY)?LD_LIBRARY_PATH|JAVA_HOME|CARGO_(HOME|TARGET_DIR)|RUSTUP_(HOME|TOOLCHAIN))$/i;

export function cliOf(target: LoadedTarget): CliTarget {
  if (!target.definition.cli) throw new CannotRun("the target has no cli surface");
  return target.definition.cli;
}

export function releaseOf(target: LoadedTarget): Release {
  return cliOf(target).release ?? "n";
}

export function startUpVariables(target: LoadedTarget): Record<string, string> {
  return Object.fromEntries(Object.entries(target.callerEnv).filter(([key]) => START_UP_VARIABLES.test(key)));
}

export async function engineCommand(target: LoadedTarget, release: Release = releaseOf(target)): Promise<string[]> {
  const cli = cliOf(target);
  const command = release === releaseOf(target) ? cli.command : cli.otherRelease;
  if (!command) throw new CannotRun(`the target names no command for release ${release}`);
  return anchored(await commandWords(command), target.folder);
}

/** The words, with whatever they would have found from `folder` spelled out. Symlinks are not followed. */
export function anchored(words: string[], folder: string): string[] {
  const [program = "", ...rest] = words;
  const [first = ""] = rest;
  const localBin = program === "npx" ? nearest(folder, join("node_modules", ".bin", first)) : undefined;
  if (localBin) return anchored([localBin, ...rest.slice(1)], folder);
  const absolute = rest.map((word) => (namesPath(word, folder) ? resolve(folder, word) : word));
  if (program === "cargo" && first === "run") return cargoRun(absolute.slice(1), folder);
  return [/[\\/]/.test(program) ? resolve(folder, program) : program, ...absolute];
}

/** A bare word such as `run` is a subcommand, even beside a folder of that name. */
function namesPath(word: string, folder: string): boolean {
  if (!existsSync(resolve(folder, word))) return false;
  return /[\\/]|^\.\.?$/.test(word) || (extname(word) !== "" && statSync(resolve(folder, word)).isFile());
}

function cargoRun(words: string[], folder: string): string[] {
  const manifest = words.some((word) => word.startsWith("--manifest-path")) ? undefined : nearest(folder, "Cargo.toml");
  return [
    "cargo",
    "run",
    ...(manifest ? ["--manifest-path", manifest] : []),
    ...words,
    ...(words.includes("--") ? [] : ["--"]),
  ];
}

function nearest(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return join(folder, name);
  return dirname(folder) === folder ? undefined : nearest(dirname(folder), name);
}

/** A launcher written in JavaScript decodes its arguments, so the engine never sees bytes that are not UTF-8. */
export function reencodesArguments([program = ""]: string[]): boolean {
  return /^(npx|npm|pnpm|yarn|tsx|ts-node)(\.\w+)?$/.test(basename(program));
}
