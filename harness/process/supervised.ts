/** The one way in which the kit starts a process: a worker, an adapter, a command or a server. */
import type { ChildProcess, SpawnOptions } from "node:child_process";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { assignedBy, splitAtProgram } from "./command.ts";
import { endFamily, signal } from "./family.ts";

const IS_WINDOWS = process.platform === "win32";
const MARK_VARIABLE = "CAPCONF_STARTED_BY";
/** How long output may trail the exit, when something else holds the pipes open. */
const DRAIN_MS = 1000;

/** In the environment of all that this process starts, however indirectly. */
export const OWN_MARK: string = `${process.pid}-${Math.random().toString(36).slice(2)}-`;

/** Tells of each process as it starts and ends, so that the runner can end those that a dead worker left. */
export const processes: EventEmitter<{ start: [pid: number]; end: [pid: number] }> = new EventEmitter();

const live = new Set<number>();
let started = 0;

export interface Exit {
  code: number | null;
  signal: string | null;
  /** Why the command could not be run at all. */
  error?: string;
}

export function describeExit({ code, signal, error }: Exit): string {
  if (error) return `could not be run (${error})`;
  return signal ? `was ended by ${signal}` : `exited with ${code}`;
}

export class Supervised {
  readonly child: ChildProcess;
  /** Resolves once the process has ended and its output is read. */
  readonly ended: Promise<Exit>;
  /** Supervised processes of its own, which are ended with it. */
  readonly dependants: Set<number> = new Set();
  readonly #mark = `${OWN_MARK}${++started};`;
  #stopped: Promise<void> | undefined;

  /** No shell runs the command, except that on Windows only cmd.exe can start a `.cmd` file such as npx. */
  constructor(words: string[], options: SpawnOptions) {
    // Windows has no `env`.
    const [prefix, [program = "", ...args]] = IS_WINDOWS ? splitAtProgram(words) : [[], words];
    const mark = (process.env[MARK_VARIABLE] ?? "") + this.#mark;
    const env = { ...(options.env ?? process.env), ...assignedBy(prefix), [MARK_VARIABLE]: mark };
    const child = spawn(program, args, { ...options, env, detached: !IS_WINDOWS, windowsHide: true });
    this.child = child;
    this.ended = new Promise((resolve) => {
      let draining: NodeJS.Timeout | undefined;
      child.on("error", (error) => resolve({ code: null, signal: null, error: error.message }));
      child.once("exit", () => {
        if (signal(-(child.pid as number), 0)) void this.#endFamily();
        draining = setTimeout(() => void this.#releasePipes(), DRAIN_MS);
      });
      child.once("close", (code, signal) => {
        clearTimeout(draining);
        if (live.delete(child.pid as number)) processes.emit("end", child.pid as number);
        resolve({ code, signal });
      });
    });
    if (child.pid === undefined) return;
    live.add(child.pid);
    processes.emit("start", child.pid);
  }

  get running(): boolean {
    return this.child.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Waits for its end, but no longer than `limitMs`. */
  async waitForEnd(limitMs: number): Promise<void> {
    const timer = new AbortController();
    await Promise.race([this.ended, sleep(limitMs, undefined, { signal: timer.signal })]);
    timer.abort();
  }

  /** Ends it and all that it started, politely first. After its own exit, this ends what it left behind. */
  async stop(): Promise<Exit> {
    await this.#endFamily();
    return this.ended;
  }

  #endFamily(): Promise<void> {
    // Windows soon gives the ID of an ended process to another, and it has no groups to find by that ID.
    const leaders = IS_WINDOWS && !this.running ? [] : [...this.dependants].concat(this.child.pid ?? []);
    this.#stopped ??= endFamily({ leaders, mark: this.#mark });
    return this.#stopped;
  }

  async #releasePipes(): Promise<void> {
    await this.#endFamily();
    await this.waitForEnd(DRAIN_MS);
    for (const stream of this.child.stdio) stream?.destroy();
  }
}

// There is no time to wait here. The runner, or its cleaner, ends what does not heed this.
process.once("exit", () => {
  for (const pid of live) signal(-pid, "SIGTERM");
});
