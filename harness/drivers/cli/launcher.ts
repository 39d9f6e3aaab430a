/** The target's command, made to work from any folder. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, delimiter, extname, join, resolve } from "node:path";
import type { CliTarget } from "../../../adapter/target/cli.ts";
import type { LoadedTarget } from "../../case.ts";
import { CannotRun } from "../../errors.ts";
import { nearest } from "../../nearest.ts";
import { assignedBy, commandWords, splitAtProgram } from "../../process/command.ts";
import { cargoLaunch, cargoRunAt, type Launch } from "./cargo.ts";
import { programName, projectVariables, withScriptFound } from "./interpreters.ts";
import type { Release } from "./invocation.ts";

/** What programs need in order to start at all. Nothing else of the caller's environment reaches a case. */
const START_UP_VARIABLES =
  /^(PATH|PATHEXT|HOME|USERPROFILE|SYSTEMROOT|WINDIR|COMSPEC|(LOCAL)?APPDATA|TMPDIR|TE?MP|PYTHON(PATH|HOME)|VIRTUAL_ENV|NODE_PATH|CLASSPATH|DOTNET_ROOT|GEM_(HOME|PATH)|VOLTA_HOME|(DY)?LD_LIBRARY_PATH|JAVA_HOME|CARGO_(HOME|TARGET_DIR)|RUSTUP_(HOME|TOOLCHAIN)|(PY|NOD|RB|J|GO)ENV_(ROOT|VERSION)|(ASDF|MISE)_(DATA_DIR|\w+_VERSION))$/i;

/** Those of them whose folders may be relative. */
const LISTS_FOLDERS = /^(TMPDIR|(PYTHON|NODE_|CLASS|GEM_|(DY)?LD_LIBRARY_)?PATH)$/i;

/** Launchers that find their project from the working folder, and what to name in their place. */
const FOLDER_BOUND: [command: RegExp, instead: string][] = [
  [/^go (.* )?(run|tool)( |$)/, "the binary that `go build -o tsumugi` makes: ./tsumugi"],
  [
    /^(npm|pnpm|yarn) |^(bun (run|x)|bunx|deno task|node --run)( |$)/,
    "the program that it starts, such as `node dist/cli.js`",
  ],
  [/^npx (?!((-y|--yes|--no|--no-install|-q|--quiet|--) )*[^-])/, "the program in node_modules/.bin"],
  [
    /^(uv|poetry|pdm|pipenv|hatch|rye) (?!.*--project[ =])(.* )?run( |$)/,
    "the program in the virtual environment, such as .venv/bin/tsumugi",
  ],
  [/^(mise|asdf|pyenv|rbenv|nodenv|bundle) (exec|x|run)( |$)/, "the program that its `which` prints"],
  [
    /^(g?make|just|gradlew?|mvnw?)( |$)|^(dotnet|swift|cabal|stack|zig|nix) (build )?run( |$)/,
    "the binary that it builds",
  ],
];

/** Files by which a version manager or build tool picks what to run, each with a way to make it unusable. */
const FOLDER_SETTINGS: Record<string, (text: string) => string> = {
  ...Object.fromEntries(
    [
      ...[".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain", "go.mod", "uv.toml"],
      ...["mise.toml", ".mise.toml", ".python-version", ".node-version", ".nvmrc", ".ruby-version", ".java-version"],
    ].map((name) => [name, () => "[unusable\n"]),
  ),
  ".tool-versions": (text) => text.replace(/^(\w\S*) .*/gm, "$1 path:/unusable"),
};

const NPM_EXEC = /^(npx|npm exec|npm x)( (-y|--yes|--no|--no-install|-q|--quiet|--))*(?= [^-])/;

export function cliOf(target: LoadedTarget): CliTarget {
  if (!target.definition.cli) throw new CannotRun("the target has no cli surface");
  return target.definition.cli;
}

export function releaseOf(target: LoadedTarget): Release {
  return cliOf(target).release ?? "n";
}

export function startUpVariables(target: LoadedTarget): Record<string, string> {
  const absolute = (folders: string): string =>
    folders
      .split(delimiter)
      .map((folder) => folder && resolve(target.callerFolder ?? target.folder, folder))
      .join(delimiter);
  const kept = Object.entries(target.callerEnv).filter(([key]) => START_UP_VARIABLES.test(key));
  return Object.fromEntries(kept.map(([key, value]) => [key, LISTS_FOLDERS.test(key) ? absolute(value) : value]));
}

/** The folder that anchored words were given in. That of `--cli` need not be the target file's. */
const origins = new WeakMap<string[], string>();
const launches = new WeakMap<LoadedTarget, Partial<Record<Release, Promise<Launch>>>>();

export async function givenCommand(
  target: LoadedTarget,
  release: Release,
): Promise<{ words: string[]; folder: string }> {
  const cli = cliOf(target);
  const command = release === releaseOf(target) ? cli.command : cli.otherRelease;
  if (!command) throw new CannotRun(`the target names no command for release ${release}`);
  const words = await commandWords(command);
  return { words, folder: origins.get(words) ?? target.folder };
}

/** What to start so that a scratch folder gets the engine that the command gives by hand. */
export function launchOf(target: LoadedTarget, release: Release = releaseOf(target)): Promise<Launch> {
  const known = launches.get(target) ?? {};
  launches.set(target, known);
  known[release] ??= findLaunch(target, release);
  return known[release];
}

export async function engineCommand(target: LoadedTarget, release?: Release): Promise<string[]> {
  return (await launchOf(target, release)).words;
}

async function findLaunch(target: LoadedTarget, release: Release): Promise<Launch> {
  const { words: given, folder } = await givenCommand(target, release);
  const words = anchored(given, folder);
  const [prefix, command] = splitAtProgram(words);
  if (cargoRunAt(command) === undefined) {
    refuseFolderBound(command);
    return {
      words,
      variables: projectVariables(command, folder, { ...target.callerEnv, ...startUpVariables(target) }),
    };
  }
  const built = await cargoLaunch(command, folder, {
    ...target.callerEnv,
    ...cliOf(target).env,
    ...assignedBy(prefix),
  });
  return { ...built, words: [...prefix, ...anchored(built.words, folder)] };
}

function refuseFolderBound([program = "", ...rest]: string[]): void {
  const name = programName(program);
  const line = [name, ...rest].join(" ");
  const [, instead] = FOLDER_BOUND.find(([command]) => command.test(line)) ?? [];
  if (!instead) return;
  throw new CannotRun(
    `${name} picks what to run by its working folder, and cases run in scratch folders. Name ${instead}`,
  );
}

/** An unusable copy of each settings file that the project has. A command that still runs beside them reads none. */
export async function spoiledSettings(target: LoadedTarget, release: Release): Promise<Record<string, string>> {
  const { folder } = await givenCommand(target, release);
  const spoiled = Object.entries(FOLDER_SETTINGS).flatMap(([name, spoil]) => {
    const path = nearest(folder, name);
    // Those of the home folder hold in any folder.
    const isProjects = path && path !== join(target.callerEnv.HOME ?? "", name) && statSync(path).isFile();
    return isProjects ? [[name, spoil(readFileSync(path, "utf8"))]] : [];
  });
  return Object.fromEntries(spoiled);
}

/** The words, with whatever they would have found from `folder` spelled out. Symlinks are not followed. */
export function anchored(words: string[], folder: string): string[] {
  const [prefix, command] = splitAtProgram(words);
  const [program = "", ...rest] = withLocalBin(command, folder);
  const absolute = withScriptFound(program, rest, folder).map((word) => {
    const [, option = "", value = word] = /^(--[\w-]+=)(.+)$/.exec(word) ?? [];
    return namesPath(value, folder) ? option + resolve(folder, value) : word;
  });
  const whole = [...prefix, /[\\/]/.test(program) ? resolve(folder, program) : program, ...absolute];
  origins.set(whole, folder);
  return whole;
}

/** `npx` prefers the project's own copy of a program, which it would not find from a scratch folder. */
function withLocalBin(words: string[], folder: string): string[] {
  const launcher = NPM_EXEC.exec(words.join(" "))?.[0].split(" ");
  if (!launcher) return words;
  const [name = "", ...rest] = words.slice(launcher.length);
  const localBin = nearest(folder, join("node_modules", ".bin", name));
  // `npm exec` takes the first `--` for itself, wherever that stands.
  const own = launcher[0] === "npm" && !launcher.includes("--") ? rest.indexOf("--") : -1;
  return localBin ? [localBin, ...rest.filter((_, index) => index !== own)] : words;
}

/** A bare word such as `run` is a subcommand, even beside a folder of that name. */
function namesPath(word: string, folder: string): boolean {
  if (!existsSync(resolve(folder, word))) return false;
  return /[\\/]|^\.\.?$/.test(word) || (extname(word) !== "" && statSync(resolve(folder, word)).isFile());
}

/** A launcher written in JavaScript decodes its arguments, so the engine never sees bytes that are not UTF-8. */
export function reencodesArguments([program = ""]: string[]): boolean {
  return /^(npx|npm|pnpm|yarn|tsx|ts-node)(\.\w+)?$/.test(basename(program));
}
