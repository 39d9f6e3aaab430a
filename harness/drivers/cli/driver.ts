/** Runs a target's `tsumugi` command in a scratch folder, among the canaries. */
import { closeSync, openSync, readSync, realpathSync, unlinkSync, writeFileSync, writeSync } from "node:fs";
import { join, sep } from "node:path";
import type { Tree } from "../../../fakes/tree.ts";
import { CANARY, CANARY_VALUES, plantCanaries } from "../../canaries.ts";
import type { CaseContext, Evidence, LoadedTarget } from "../../case.ts";
import { writeTree } from "../../disk.ts";
import { reveals } from "../../leaks.ts";
import { narrate } from "../../narration.ts";
import { type Captured, capture } from "./capture.ts";
import {
  type Invocation,
  inputsOf,
  optionWords,
  type Profile,
  profileOf,
  SCRATCH,
  SCRIPT_FILE,
  scriptWords,
} from "./invocation.ts";
import { cliOf, launchOf, releaseOf, startUpVariables } from "./launcher.ts";
import { recipe } from "./recipe.ts";
import { ERROR_LINE, withoutLauncherLines } from "./stderr.ts";

/** To run on another backend or target, pass `{ ...context, backend }` or `{ ...context, target }`. */
export type CliContext = Pick<CaseContext, "target" | "backend" | "timeoutMs" | "scratch" | "heartbeat">;

export interface CliRun extends Captured {
  /** The scratch folder. */
  folder: string;
  profile: Profile;
  /** `stderr` less what a launcher such as `cargo run` wrote. Judge this one. */
  diagnostics: string;
  /** How many bytes were taken from stdin. */
  stdinTaken: number;
  /** The command does not even run an idle script with these options, so the run shows nothing about its script. */
  refusedOptions: boolean;
  /** The run of that idle script, if it took one. */
  idle?: Pick<CliRun, "stdout" | "diagnostics">;
  /** The files that the case laid out, by path from the scratch folder. */
  given: Tree;
  /** Another run caught the error that ended this one. It has no `kind` if the case asked for none. */
  caught?: { kind: string | undefined };
  evidence(): Evidence;
}

type Launched = Omit<CliRun, "refusedOptions" | "given">;

export interface RunOptions {
  /** A scratch folder that the caller has prepared. Default: a new one. */
  folder?: string;
  /** Ends the run early. */
  stop?: AbortSignal;
}

const DEFAULT_STDIN = `${CANARY.stdinLine}\n`;
const DEFAULT_OUTPUT_BYTES = 1024 * 1024;
/** Ours fires before the runner's watchdog, which would lose the evidence. */
const SHARE_OF_TIMEOUT = 0.8;

export async function runCli(context: CliContext, invocation: Invocation, how: RunOptions = {}): Promise<CliRun> {
  // The spelling that the engine will find for its working folder, which legacy roots are compared with.
  const folder = how.folder ?? realpathSync(context.scratch());
  const { script, files = {}, cwd = "." } = invocation;
  const given = expandTree(files, folder);
  writeTree(folder, given);
  plantCanaries(join(folder, cwd));
  if (script !== undefined) writeFileSync(join(folder, cwd, SCRIPT_FILE), expand(script, folder));
  const run = await launch(context, invocation, { ...how, folder });
  narrate(() => ({ ...inputsOf(invocation), answer: { exit: run.code, stdout: run.stdout, stderr: run.diagnostics } }));
  const started = run.ended !== "exit" || run.code === 0 || run.stdout !== "" || ERROR_LINE.test(run.diagnostics);
  const idle = started || invocation.testsOptions ? undefined : await idleRun(context, invocation, folder);
  return { ...run, given, idle, refusedOptions: idle !== undefined && idle.code !== 0 };
}

/** Scripts write paths with `/` on every platform. */
export function expand(text: string, folder: string): string {
  return text.replaceAll(SCRATCH, () => folder.replaceAll(sep, "/"));
}

export function expandTree(tree: Tree, folder: string): Tree {
  const expanded = Object.entries(tree).map(([path, entry]) => {
    if (typeof entry === "string") return [path, expand(entry, folder)];
    return [path, "link" in entry ? { link: expand(entry.link, folder) } : entry];
  });
  return Object.fromEntries(expanded);
}

async function launch(
  { target, backend, timeoutMs, heartbeat }: CliContext,
  invocation: Invocation,
  { folder, stop }: RunOptions & { folder: string },
): Promise<Launched> {
  const { release = releaseOf(target), wrapper = [], stdin = DEFAULT_STDIN } = invocation;
  const ownWords = [...optionWords(invocation, release, backend), ...scriptWords(invocation)];
  const engine = await launchOf(target, release);
  const words = [...wrapper, ...engine.words, ...ownWords];
  const env = { ...cliOf(target).env, [CANARY.envKey]: CANARY.envValue, ...invocation.env };
  const expandedEnv = Object.entries(env).map(([key, value]) => [key, expand(value, folder)]);
  const expandAll = (texts: string[]): string[] => texts.map((text) => expand(text, folder));
  const stdinText = expand(stdin, folder);
  const input = unnamedFile(folder, stdinText);
  heartbeat();
  try {
    const captured = await capture(expandAll(words), {
      cwd: join(folder, invocation.cwd ?? "."),
      env: { ...startUpVariables(target), ...engine.variables, ...Object.fromEntries(expandedEnv) },
      stdin: input,
      timeoutMs: timeoutMs * SHARE_OF_TIMEOUT,
      maxOutputBytes: invocation.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES,
      stop,
    });
    const stdinBytes = Buffer.byteLength(stdinText);
    return {
      ...captured,
      folder,
      profile: profileOf(invocation, release),
      diagnostics: withoutLauncherLines(captured.stderr, invocation.script === undefined ? [] : expandAll(ownWords)),
      // The child shared this descriptor's position.
      stdinTaken: stdinBytes - readSync(input, Buffer.allocUnsafe(stdinBytes), 0, stdinBytes, null),
      evidence: () => ({ ...recipe(invocation, words, env, stdin), stderr: captured.stderr.slice(0, 4000) }),
    };
  } finally {
    closeSync(input);
  }
}

/** A file, because Node's pipes are sockets, which an engine that opens /dev/stdin cannot read. */
function unnamedFile(folder: string, text: string): number {
  const path = join(folder, ".stdin");
  const descriptor = openSync(path, "w+");
  writeSync(descriptor, text, 0);
  unlinkSync(path);
  return descriptor;
}

const accepted = new WeakMap<LoadedTarget, Set<string>>();

/** A usage error and a failed link both end with 1 and no output. An idle script tells them apart, if need be. */
async function idleRun(context: CliContext, invocation: Invocation, folder: string): Promise<Launched | undefined> {
  const { profile, options = [], env, cwd, release } = invocation;
  const known = accepted.get(context.target) ?? new Set();
  accepted.set(context.target, known);
  const words = optionWords(invocation, release ?? releaseOf(context.target), context.backend);
  const key = JSON.stringify([words, env, release]);
  if (known.has(key) || (!env && words.every((word) => word === "--vm"))) return undefined;
  const idle = join(context.scratch(), SCRIPT_FILE);
  writeFileSync(idle, "let idle = 1\n");
  const control = await launch(context, { profile, options, env, cwd, release, arguments: [idle] }, { folder });
  // One that leaks is run for each case, so that no verdict depends on which case came first.
  const leaked = CANARY_VALUES.some((canary) => reveals(control.stdout + control.diagnostics, canary));
  if (control.code === 0 && !leaked) known.add(key);
  return control;
}
