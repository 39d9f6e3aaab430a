/** A target as a worker holds it: its preflights, and the connection to its engine. */

import { mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HandleProcess } from "../../adapter/handle.ts";
import { SYMLINK_POLICIES } from "../../adapter/names.ts";
import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import { isAdapter, type Target, type WireTarget } from "../../adapter/target/index.ts";
import { plantCanaries } from "../../harness/canaries.ts";
import type { LoadedTarget, Surface, TargetFacts } from "../../harness/case.ts";
import { Embedding, type EngineProcess } from "../../harness/drivers/embedding/connection.ts";
import { preflight as preflightEmbedding } from "../../harness/drivers/embedding/preflight.ts";
import { AdapterFault, CannotRun, EngineDied, NotImplemented } from "../../harness/errors.ts";
import { listen } from "../../harness/narration.ts";
import { rememberVariables, withoutSecrets } from "../../harness/process/secrets.ts";
import { clip, foldRepeats, inertJson } from "../../reports/text.ts";
import type { DefinedTarget } from "../input/target.ts";
import { DEFAULT_START_TIMEOUT_MS, type Settings } from "../options.ts";
import { selectsUnknownTools } from "../plan/selectors.ts";
import type { WireConnection } from "../wire/connect.ts";
import type { Journal } from "./journal.ts";

const LONGEST_TOLD = 2000;
/** A driver that times a process of its own gives the better diagnosis, so the watchdog waits this much longer. */
const DRIVER_GRACE_MS = 5000;
/** The preflights of commands end by their own limits, which come to less than this by default. */
const LONGEST_PREFLIGHT_MS = 600_000;
const STDOUT_KEPT = 2 ** 20;

/** The target's adapter would not start. */
export class StartFailure extends CannotRun {}

/** A working folder with the canaries, deep enough that a script which climbs out of it is still in `scratch`. */
export function canaryFolder(scratch: string): string {
  const folder = join(mkdtempSync(join(scratch, "e")), "a", "b", "c", "cwd");
  plantCanaries(folder);
  return folder;
}

export class RunningTarget implements LoadedTarget {
  readonly definition: Target;
  readonly folder: string;
  readonly callerFolder: string;
  readonly callerEnv: Record<string, string>;
  facts: TargetFacts = {};
  readonly #settings: Settings;
  readonly #journal: Journal;
  readonly #scratch: string;
  #embedding: Embedding | undefined;
  #adapter: EmbeddingAdapter | undefined;
  #wire: WireConnection | undefined;
  #stepLimitMs: number;
  #trace: ((line: string) => void) | undefined;

  constructor({ definition, folder }: DefinedTarget, settings: Settings, journal: Journal, scratch: string) {
    const { acl } = definition;
    const startTimeoutMs = settings.startTimeoutMs ?? acl?.startTimeoutMs;
    this.definition = { ...definition, acl: acl && { ...acl, startTimeoutMs } };
    this.folder = folder;
    this.callerFolder = settings.callerFolder;
    this.callerEnv = settings.callerEnv;
    this.#settings = settings;
    this.#journal = journal;
    this.#scratch = scratch;
    this.#stepLimitMs = settings.timeoutMs;
    if (settings.trace) this.#trace = (trace) => journal.write({ trace: withoutSecrets(trace) });
    if (settings.trace) {
      listen((label, text) =>
        journal.write({ trace: `case ${label}: ${inertJson(clip(foldRepeats(text), LONGEST_TOLD))}` }),
      );
    }
    rememberSecretsOf(definition);
  }

  /** Whether the engine shares this process. */
  get inProcess(): boolean {
    return isAdapter(this.definition.embedding);
  }

  /** Whether an adapter's own process has ended since it was started. */
  get lost(): boolean {
    return this.#wire?.alive() === false;
  }

  /** Sets the limit for a case, and returns how long the watchdog must then wait. */
  limit(timeoutMs: number, surface: Surface): number {
    this.#stepLimitMs = timeoutMs;
    this.#wire?.setTimeout(timeoutMs);
    return timeoutMs + (this.inProcess && surface === "embedding" ? 0 : DRIVER_GRACE_MS);
  }

  // A property, so that it survives a case's `{ ...target }`.
  embedding = async (): Promise<Embedding> => {
    if (this.#embedding && !this.lost) return this.#embedding;
    await this.close();
    const limitMs = this.#settings.startTimeoutMs ?? DEFAULT_START_TIMEOUT_MS;
    try {
      const watchdogMs = this.inProcess ? limitMs : 2 * (limitMs + DRIVER_GRACE_MS);
      this.#embedding = await this.#journal.allowing(watchdogMs, () => this.#open(limitMs));
      return this.#embedding;
    } catch (error) {
      await this.close();
      throw startFailure(error);
    }
  };

  handle = async (): Promise<HandleProcess> => {
    await (await this.embedding()).step("reset", {});
    return this.#adapter as unknown as HandleProcess;
  };

  /** The next case that needs the engine's process starts a new one. */
  async close(): Promise<void> {
    const wire = this.#wire;
    this.#embedding = this.#wire = undefined;
    await wire?.close();
  }

  async preflight(surfaces: Surface[]): Promise<TargetFacts> {
    const needs = (surface: Surface): boolean => surfaces.includes(surface) && this.definition[surface] !== undefined;
    if (this.definition.handle) this.facts.handle = this.definition.handle.policies ?? [...SYMLINK_POLICIES];
    if (needs("embedding")) this.facts.embedding = (await this.embedding()).description;
    const scratch = (): string => mkdtempSync(join(this.#scratch, "p"));
    this.#journal.allow(LONGEST_PREFLIGHT_MS + 2 * (this.#settings.startTimeoutMs ?? 0));
    [this.facts.cli, this.facts.acl] = await Promise.all([
      needs("cli")
        ? (await import("../../harness/drivers/cli/preflight.ts")).preflight(
            this,
            scratch(),
            this.#settings.startTimeoutMs,
          )
        : undefined,
      needs("acl")
        ? import("../../harness/drivers/mcp/preflight.ts").then(({ preflight }) =>
            preflight(this, scratch(), selectsUnknownTools(this.#settings.selection)),
          )
        : undefined,
    ]);
    // A command and an adapter are two doors to one engine.
    if (this.facts.cli && this.definition.embedding && this.definition.cli?.phase === undefined)
      this.facts.cli.phase = (await this.embedding()).description.phase;
    return this.facts;
  }

  async #open(limitMs: number): Promise<Embedding> {
    const { embedding } = this.definition;
    if (!embedding) throw new CannotRun("the target has no embedding adapter");
    const { adapter, process } = isAdapter(embedding)
      ? this.#inThisProcess(embedding)
      : await this.#connect(embedding as WireTarget, limitMs);
    const watched = this.#trace ? (await import("./trace.ts")).traced(adapter, this.#trace) : adapter;
    this.#adapter = watched;
    const opened = await Embedding.open(watched, process);
    await preflightEmbedding(opened);
    this.#wire?.setTimeout(this.#stepLimitMs);
    return opened;
  }

  #inThisProcess(adapter: EmbeddingAdapter): { adapter: EmbeddingAdapter; process: EngineProcess } {
    const takeStdout = (): string => this.#journal.stdout.take(0, STDOUT_KEPT);
    return { adapter, process: { pid: process.pid, folder: process.cwd(), takeStdout } };
  }

  async #connect(target: WireTarget, startupMs: number): Promise<WireConnection> {
    const { connectWire } = await import("../wire/connect.ts");
    const cwd = target.cwd === undefined ? this.callerFolder : resolve(this.folder, target.cwd);
    const folder = canaryFolder(this.#scratch);
    // This process's own stderr goes into the evidence of the case that is running.
    const onStderr = (text: string): void => void process.stderr.write(text);
    const isHandle = this.definition.handle !== undefined;
    this.#wire = await connectWire(target, { isHandle, cwd, env: this.callerEnv, folder, startupMs, onStderr });
    return this.#wire;
  }
}

function rememberSecretsOf({ embedding, cli, acl }: Target): void {
  const wire = isAdapter(embedding) ? undefined : (embedding as WireTarget | undefined);
  for (const started of [wire, cli, acl, ...Object.values(acl?.variants ?? {})]) rememberVariables(started?.env);
}

function startFailure(error: unknown): unknown {
  if (error instanceof CannotRun) return new StartFailure(error.message);
  if (!(error instanceof AdapterFault || error instanceof EngineDied || error instanceof NotImplemented)) return error;
  const cause = error instanceof NotImplemented ? `not implemented: ${error.message}` : error.message;
  const stderr = error instanceof EngineDied ? error.death.stderr : "";
  return new StartFailure(`the adapter did not start: ${cause}\n${stderr}`.trimEnd());
}
