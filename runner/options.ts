/** What a run can be told. The command line's options have the same names. */
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import type { Backend, Spec } from "../adapter/names.ts";
import type { Surface } from "../harness/case.ts";
import { checkOptions } from "./input/run-options.ts";

export const DEFAULT_SEED = 1;
export const DEFAULT_TIMEOUT_MS = 10_000;
export const DEFAULT_START_TIMEOUT_MS = 60_000;
/** Each job is a process that loads every suite, and beyond this many they gain less than they cost. */
const MOST_DEFAULT_JOBS = 8;

/** What names the target. The shorthands add a surface to `engine`, or replace its command. */
export interface TargetOptions {
  /** A module, a folder, a YAML or JSON target file, or `reference`. */
  engine?: string;
  adapter?: string;
  cli?: string;
  mcp?: string;
  release?: "n-1" | "n";
  phase?: number;
  /** The revision of Tsumugi's specifications. Default: the target's own `spec`, or 2026-08-31. */
  spec?: Spec;
}

export interface Shard {
  /** From 1 to `count`. */
  index: number;
  count: number;
}

export interface Progress {
  done: number;
  failed: number;
  total: number;
}

export interface RunOptions extends TargetOptions {
  /** A second engine to compare with, named as `engine` is. */
  against?: string;
  /** Case tables to run in place of the built-in suites. */
  cases?: string[];
  only?: string[];
  /** Selectors of cases to report as skipped without running them. */
  skip?: string[];
  require?: string[];
  surface?: Surface | Surface[];
  backend?: Backend | Backend[];
  /** Default: the target's own `baseline`. */
  baseline?: string;
  /** Run without the target's own `baseline`. */
  ignoreBaseline?: boolean;
  updateBaseline?: boolean;
  seed?: number;
  /** Seconds. */
  stress?: number;
  jobs?: number;
  shard?: Shard;
  /** Milliseconds for each case. */
  timeout?: number;
  /** Milliseconds for a target to load or start. */
  startTimeout?: number;
  bail?: boolean;
  /** Where paths are relative to, and commands start. Default: the working folder. */
  cwd?: string;
  /** Default: this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** Ends the run early. Its results are then marked incomplete. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Is given each message between the kit and an embedding adapter, as a line of text. */
  onTrace?(line: string): void;
}

/** Which cases a run is about. An empty list leaves that aspect open. */
export interface Selection {
  only: string[];
  require: string[];
  surfaces: Surface[];
  backends: Backend[];
  /** The files of `--cases`. */
  tables: string[];
  skip?: string[];
  /** `only` holds what `--failed` found, so some of its cases may be gone. */
  failed?: boolean;
}

/** The options with their defaults, as plain data that can cross to a worker. */
export interface Settings {
  target: TargetOptions & {
    /** The real path of a file that the command will replace, and which the target must therefore not list as a table. */
    replacing?: string;
  };
  against?: string;
  selection: Selection;
  seed: number;
  stressSeconds: number;
  jobs: number;
  timeoutMs: number;
  /** Absent: each surface's own default. */
  startTimeoutMs?: number;
  trace: boolean;
  callerFolder: string;
  callerEnv: Record<string, string>;
}

export function settingsOf(options: RunOptions): Settings {
  checkOptions(options);
  const {
    engine,
    adapter,
    cli,
    mcp,
    release,
    phase,
    spec,
    only = [],
    require = [],
    surface = [],
    backend = [],
  } = options;
  const variables = Object.entries(options.env ?? process.env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && !/^(TSUMUGI|CPERSONA)_/i.test(entry[0]),
  );
  return {
    target: { engine, adapter, cli, mcp, release, phase, spec },
    against: options.against,
    selection: {
      only,
      require,
      surfaces: [surface].flat(),
      backends: [backend].flat(),
      tables: options.cases ?? [],
      ...(options.skip?.length && { skip: options.skip }),
    },
    seed: options.seed ?? DEFAULT_SEED,
    stressSeconds: options.stress ?? 0,
    jobs: options.onTrace ? 1 : (options.jobs ?? Math.min(availableParallelism(), MOST_DEFAULT_JOBS)),
    timeoutMs: options.timeout ?? DEFAULT_TIMEOUT_MS,
    startTimeoutMs: options.startTimeout,
    trace: options.onTrace !== undefined,
    callerFolder: resolve(options.cwd ?? ""),
    callerEnv: Object.fromEntries(variables),
  };
}

/** Whether a list of the selection lets `value` in. */
export function admits<T>(chosen: readonly T[], value: T): boolean {
  return chosen.length === 0 || chosen.includes(value);
}
