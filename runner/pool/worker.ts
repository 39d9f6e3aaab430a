/** The runner's side of one worker process: its start with canaries in argv, stdin and the environment, its journal and its watchdog. */
import { closeSync, openSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { CANARY, CANARY_STDIN, CANARY_VALUES } from "../../harness/canaries.ts";
import type { Death } from "../../harness/case.ts";
import { CannotRun, EngineDied } from "../../harness/errors.ts";
import { type Exit, Supervised } from "../../harness/process/supervised.ts";
import { DEFAULT_START_TIMEOUT_MS, type Settings } from "../options.ts";
import { describeDeath } from "../verdicts.ts";
import { OutputFile } from "./output-file.ts";
import { type JournalEntry, type Outcome, type Reply, type Requests, type WorkerFile, workerFile } from "./protocol.ts";

const TICK_MS = 50;
const STDERR_KEPT = 8000;
const MOST_OUTPUT_MIB = 64;
const EXIT_GRACE_MS = 3000;
const PASSED: Outcome = { verdict: { status: "pass" } };

function workerCommand(): string[] {
  const extension = extname(import.meta.url);
  const main = fileURLToPath(new URL(`../child/main${extension}`, import.meta.url));
  const loader = (): string => pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  // Twice, because an engine that reads argv takes the first argument for its script.
  return [
    process.execPath,
    ...(extension === ".ts" ? ["--import", loader()] : []),
    main,
    CANARY.argument,
    CANARY.argument,
  ];
}

export class Worker {
  onOutcome: (outcome: Outcome) => void = () => {};
  readonly folder: string;
  readonly #onTrace: ((line: string) => void) | undefined;
  readonly #process: Supervised;
  readonly #files: Record<"journal" | "heartbeat" | "stdout" | "stderr", OutputFile>;
  readonly ended: Promise<EngineDied>;
  readonly #watchdog: NodeJS.Timeout;
  #awaited: { resolve(value: unknown): void; reject(error: Error): void } | undefined;
  #journalRead = 0;
  #heartbeat = "";
  #silentMs = 0;
  #limitMs: number;
  #killedFor: Pick<Death, "how" | "note"> | undefined;
  #alive = true;

  constructor(folder: string, settings: Settings, onTrace?: (line: string) => void) {
    this.folder = folder;
    this.#onTrace = onTrace;
    this.#limitMs = settings.startTimeoutMs ?? DEFAULT_START_TIMEOUT_MS;
    const create = (name: WorkerFile): OutputFile => {
      writeFileSync(workerFile(folder, name), "");
      return new OutputFile(workerFile(folder, name));
    };
    this.#files = {
      journal: create("journal"),
      heartbeat: create("heartbeat"),
      stdout: create("stdout"),
      stderr: create("stderr"),
    };
    writeFileSync(workerFile(folder, "stdin"), CANARY_STDIN);
    const streams = (["stdin", "stdout", "stderr"] as const).map((name) =>
      openSync(workerFile(folder, name), name === "stdin" ? "r" : "a"),
    );
    // The worker will leave the folder that a relative one starts from.
    const { TMPDIR } = settings.callerEnv;
    this.#process = new Supervised(workerCommand(), {
      cwd: settings.callerFolder,
      env: { ...settings.callerEnv, ...(TMPDIR && { TMPDIR: resolve(TMPDIR) }), [CANARY.envKey]: CANARY.envValue },
      stdio: [...streams, "ipc"],
    });
    for (const descriptor of streams) closeSync(descriptor);
    this.#process.child.on("message", (reply: Reply) => this.#settle(reply));
    this.#watchdog = setInterval(() => this.#tick(), TICK_MS);
    this.ended = this.#process.ended.then((exit) => this.#afterExit(exit));
  }

  get alive(): boolean {
    return this.#alive;
  }

  get livePid(): number | undefined {
    return this.#process.running ? this.#process.child.pid : undefined;
  }

  /** One at a time. Rejects with EngineDied if the worker ends first. */
  request<Name extends keyof Requests>(name: Name, params: Parameters<Requests[Name]>[0]): ReturnType<Requests[Name]> {
    return new Promise((resolve, reject) => {
      if (!this.#alive) return void this.ended.then(reject);
      this.#awaited = { resolve, reject };
      this.#silentMs = 0;
      // A request that cannot be sent is answered by the worker's death.
      this.#process.child.send({ name, params }, () => {});
    }) as ReturnType<Requests[Name]>;
  }

  /** An idle worker gets a moment to close its adapter and to write what a coverage tool has gathered. */
  async stop(): Promise<void> {
    const killTimer = setTimeout(() => this.#kill(), this.#awaited ? 0 : EXIT_GRACE_MS);
    const { child } = this.#process;
    if (!this.#awaited && child.connected) child.send({ name: "exit" }, () => {});
    await this.ended;
    clearTimeout(killTimer);
  }

  #kill(cause: Pick<Death, "how" | "note"> = { how: "exit" }): void {
    if (!this.#alive) return;
    this.#readJournal();
    this.#killedFor ??= cause;
    void this.#process.stop();
  }

  #settle(reply: Reply): void {
    // A worker that answers while it is being ended has been given up already.
    if (!this.#alive || this.#killedFor) return;
    this.#readJournal();
    const awaited = this.#awaited;
    this.#awaited = undefined;
    if ("error" in reply) awaited?.reject(new CannotRun(reply.error));
    else awaited?.resolve(reply.value);
  }

  #readJournal(): void {
    // The cases that it gets through while it is being ended do not count, or its death would be blamed on another.
    if (this.#killedFor) return;
    const bytes = this.#files.journal.read(this.#journalRead);
    const whole = bytes.lastIndexOf("\n") + 1;
    if (whole === 0) return;
    this.#journalRead += whole;
    for (const line of bytes.toString("utf8", 0, whole - 1).split("\n")) {
      const entry: JournalEntry = line ? JSON.parse(line) : PASSED;
      if ("trace" in entry) this.#onTrace?.(entry.trace);
      else if ("pid" in entry) this.#process.dependants[entry.live ? "add" : "delete"](entry.pid);
      else {
        this.#silentMs = 0;
        if ("limitMs" in entry) this.#limitMs = entry.limitMs;
        else this.onOutcome(entry);
      }
    }
  }

  #readHeartbeat(): string {
    return this.#files.heartbeat.read(0).toString().split("\n", 1)[0] ?? "";
  }

  /** Time is counted in ticks, so that a stall of the runner or the whole machine is not held against the engine. */
  #tick(): void {
    if (!this.#awaited || this.#killedFor) return;
    this.#silentMs += TICK_MS;
    this.#readJournal();
    const heartbeat = this.#readHeartbeat();
    if (heartbeat !== this.#heartbeat) this.#silentMs = 0;
    this.#heartbeat = heartbeat;
    if (this.#files.stdout.size + this.#files.stderr.size > MOST_OUTPUT_MIB * 2 ** 20) {
      this.#kill({
        how: "exit",
        note: `It was ended for writing more than ${MOST_OUTPUT_MIB} MiB to stdout and stderr.`,
      });
    } else if (this.#silentMs > this.#limitMs) this.#kill({ how: "timeout" });
  }

  async #afterExit({ code, signal, error }: Exit): Promise<EngineDied> {
    this.#alive = false;
    clearInterval(this.#watchdog);
    this.#readJournal();
    const note = this.#readHeartbeat().replace(/^\d* ?/, "");
    const stdout = this.#files.stdout.read(-STDERR_KEPT).toString();
    // No case is left to search what the engine printed as it died.
    const leaked = CANARY_VALUES.filter((canary) => stdout.includes(canary)).map(
      (canary) => `\nstdout shows ${canary}`,
    );
    const stderr = this.#files.stderr.read(-STDERR_KEPT).toString() + leaked.join("");
    for (const file of Object.values(this.#files)) file.close();
    const death: Death = {
      how: "exit",
      code,
      signal: signal ?? error,
      stderr,
      note: note ? JSON.parse(note) : undefined,
      ...this.#killedFor,
    };
    const died = new EngineDied(
      death.how === "timeout" ? `no answer within ${this.#limitMs} ms` : describeDeath(death),
      death,
    );
    await this.#process.stop();
    this.#awaited?.reject(died);
    return died;
  }
}
