/** One adapter process and its channel, watched so that no misbehaviour costs unbounded time or memory. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAX_OUTPUT_BYTES, READ_VARIABLE, WRITE_VARIABLE } from "../../adapter/wire/protocol.ts";
import type { Death } from "../../harness/case.ts";
import { AdapterFault, CannotRun, EngineDied } from "../../harness/errors.ts";
import { AdapterProcess, type Launch } from "./adapter-process.ts";
import { Peer } from "./peer.ts";
import { openPipes, type Pipes } from "./pipes.ts";

const TICK_MS = 50;
/** How long a process has to exit once its channel has closed. */
const GRACE_MS = 2000;
/** An adapter that calls again with this much still unread is not reading its replies. */
const MAX_UNREAD_BYTES = 1024 * 1024;

export class Link {
  readonly peer: Peer = new Peer((line) => this.#write(line));
  /** How long a request may go unanswered. */
  limitMs: number;
  process!: AdapterProcess;
  readonly #folder = mkdtempSync(join(tmpdir(), "capconf-wire-"));
  #pipes: Pipes | undefined;
  #watch: NodeJS.Timeout | undefined;
  #watchedId: number | undefined;
  #waitedMs = 0;
  #ending: Promise<void> | undefined;

  constructor(limitMs: number) {
    this.limitMs = limitMs;
  }

  get alive(): boolean {
    return this.#ending === undefined;
  }

  async start(launch: Launch): Promise<void> {
    const listener = { data: (chunk: Buffer): void => this.#read(chunk), end: (): void => this.#lost() };
    try {
      this.#pipes = await openPipes(this.#folder, listener);
      const paths = { [READ_VARIABLE]: this.#pipes.toAdapter, [WRITE_VARIABLE]: this.#pipes.fromAdapter };
      this.process = new AdapterProcess({ ...launch, env: { ...launch.env, ...paths } }, this.#folder);
    } catch (error) {
      this.#release();
      throw error;
    }
    this.process.child
      .once("exit", () => this.#lost())
      .once("error", (error) => void this.#end(0, () => new CannotRun(error.message)));
    this.#watch = setInterval(() => this.#tick(), TICK_MS);
  }

  /** Call when the adapter has first answered. */
  connected(): void {
    this.#pipes?.opened();
    // The files are open on both sides. With their names gone, a kit that is killed leaves nothing behind.
    if (process.platform !== "win32") rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Closes the channel, and ends the process if that does not. */
  close(): Promise<void> {
    const idle = this.peer.current === undefined;
    this.#pipes?.close();
    return this.#end(idle ? GRACE_MS : 0, () => new AdapterFault("the connection to the adapter is closed"));
  }

  #write(line: string): void {
    const { writer } = this.#pipes as Pipes;
    if (writer.writableLength > MAX_UNREAD_BYTES) throw new AdapterFault("the adapter calls without reading replies");
    writer.write(line);
  }

  #read(chunk: Buffer): void {
    if (!this.alive) return;
    try {
      this.peer.receive(chunk);
    } catch (error) {
      void this.#end(0, () => error as Error);
    }
  }

  /** Time is counted in ticks, so that a stall in this process is not held against the adapter. */
  #tick(): void {
    const { process: adapter, limitMs } = this;
    const during = this.#during();
    if (adapter.stdoutLength + adapter.stderrLength > MAX_OUTPUT_BYTES) {
      const stream = adapter.stdoutLength > adapter.stderrLength ? "stdout" : "stderr";
      const limit = `${MAX_OUTPUT_BYTES / 2 ** 20} MiB`;
      void this.#end(0, () => new AdapterFault(`the adapter flooded its ${stream} with over ${limit}${during}`));
    }
    const id = this.peer.current?.id;
    if (id !== this.#watchedId || id === undefined) {
      this.#watchedId = id;
      this.#waitedMs = adapter.stderrLength = 0;
      return;
    }
    this.#waitedMs += TICK_MS;
    if (this.#waitedMs < limitMs) return;
    void this.#end(0, () => this.#died(`did not answer within ${limitMs} ms${during}`, { how: "timeout" }));
  }

  #lost(): void {
    const during = this.#during();
    void this.#end(GRACE_MS, (exited) => {
      if (!exited) return this.#died(`closed its channel${during}`, { how: "exit" });
      const { exitCode: code, signalCode: signal } = this.process.child;
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      return this.#died(`${how}${during}`, { how: "exit", code, signal });
    });
  }

  #during(): string {
    const request = this.peer.current;
    return request ? ` during \`${request.method}\`` : "";
  }

  #died(what: string, death: Omit<Death, "stderr">): EngineDied {
    return new EngineDied(`the adapter ${what}`, { ...death, stderr: this.process.stderr });
  }

  /** The first call decides the diagnosis, which is made once the process and its stderr have ended. */
  #end(graceMs: number, diagnose: (exitedByItself: boolean) => Error): Promise<void> {
    clearInterval(this.#watch);
    this.#ending ??= (async () => {
      if (graceMs > 0) await this.process.waitForEnd(graceMs);
      const exitedByItself = !this.process.running;
      await this.process.stop();
      this.process.dispose();
      this.#release();
      this.peer.fail(diagnose(exitedByItself));
    })();
    return this.#ending;
  }

  #release(): void {
    this.#pipes?.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
