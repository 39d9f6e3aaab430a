/** The engines, sets and compiled scripts of a history. Each is made on first use, and then reused. */
import type { StepName, StepParams, StepResult } from "../../../adapter/steps.ts";
import type { Fake } from "../../../fakes/host.ts";
import { MANUAL_CLOCK, type Session } from "../../drivers/embedding/session.ts";
import { NotImplemented } from "../../errors.ts";
import {
  type EngineName,
  functionsOf,
  grantsOf,
  isCooperative,
  ownerOf,
  REGISTRIES,
  RIGHTS,
  stamp,
} from "./authority.ts";
import type { SetName } from "./schema.ts";

export interface Compiled {
  script: string;
  sourceHash: string;
}

const ADAPTERS = ["stdout", "clock", "stdin", "resolver", "default", "other", "lookup", "notify", "late"];
/** The owner of what is added to a builder after its build, or to the process. No request has it. */
const STRAY = "stray";
/** One slot fewer than the first engine has contexts, so that an execution may be queued. */
const ADMISSION = { maxActive: 2, maxQueued: 2 };

export class Objects {
  readonly #session: Session;
  readonly #phase: number;
  readonly #fake: Fake;
  readonly #prefix: string;
  readonly #engines = new Set<string>();
  readonly #sets = new Set<string>();
  readonly #scripts = new Map<string, Compiled>();

  /** Objects under another `prefix` are new to the engine, and reach the same fakes. */
  constructor(session: Session, phase: number, fake: Fake, prefix = "") {
    this.#session = session;
    this.#phase = phase;
    this.#fake = fake;
    this.#prefix = prefix;
  }

  /** A step that the adapter lacks is left out of the history. Its own cases report that. */
  async optional<S extends StepName>(name: S, params: StepParams<S>): Promise<StepResult<S> | undefined> {
    try {
      return await this.#session.step(name, params);
    } catch (error) {
      if (error instanceof NotImplemented) return undefined;
      throw error;
    }
  }

  async engine(name: EngineName): Promise<string> {
    const engine = this.#prefix + name;
    if (this.#engines.has(engine)) return engine;
    this.#engines.add(engine);
    const setup = { admission: this.#phase >= 4 ? ADMISSION : undefined, audit: this.#phase >= 6 ? {} : undefined };
    const hostFunctions = functionsOf(name, REGISTRIES[name], this.#serve(name));
    const clock = this.#phase >= 3 ? MANUAL_CLOCK : undefined;
    this.#session.need("buildEngine", await this.#session.tryBuild(setup, { engine, hostFunctions, clock }));
    return engine;
  }

  async set(name: SetName): Promise<string | undefined> {
    if (name === "none") return undefined;
    const capabilities = this.#prefix + name;
    if (this.#sets.has(capabilities)) return capabilities;
    if (name === "clone") {
      const original = (await this.set("full")) as string;
      if (!(await this.optional("cloneCapabilities", { capabilities: original, clone: capabilities }))) return original;
    } else {
      const grants = grantsOf(name, RIGHTS[name], this.#serve(ownerOf(name)));
      this.#session.need("buildCapabilities", await this.#session.step("buildCapabilities", { capabilities, grants }));
    }
    this.#sets.add(capabilities);
    return capabilities;
  }

  /** All scripts have one source ID, which names a source and does not identify it. */
  async compiled(name: EngineName, source: string): Promise<Compiled> {
    const key = `${name} ${source}`;
    const known = this.#scripts.get(key);
    if (known) return known;
    const [engine, script] = [await this.engine(name), `${this.#prefix}script#${this.#scripts.size}`];
    const reply = await this.#session.step("compile", { script, engine, sourceId: "main", source });
    this.#session.need("compile", reply);
    const compiled = { script, sourceHash: reply.sourceHash };
    this.#scripts.set(key, compiled);
    return compiled;
  }

  async compileInvalid(): Promise<void> {
    const source = `fn open()\nif true\nlet x = ["${stamp(`${STRAY}.source`)}", (`;
    await this.#session.step("compile", {
      script: "invalid",
      engine: await this.engine("first"),
      sourceId: "main",
      source,
    });
  }

  /** Adds to the builder of each registry and set that has been built. */
  async changeBuilders(): Promise<void> {
    this.#serve(STRAY);
    const hostFunctions = functionsOf(STRAY, { late: { id: 3, fuel: 0 } });
    for (const engine of this.#engines) await this.optional("changeRegistry", { engine, hostFunctions });
    const grants = grantsOf(STRAY, RIGHTS.full);
    for (const capabilities of this.#sets) {
      if (capabilities !== "clone") await this.optional("changeBuilder", { capabilities, grants });
    }
  }

  async setVariables(): Promise<void> {
    for (const key of ["KEY", "OTHER"]) await this.optional("setProcessEnv", { key, value: stamp(`${STRAY}.env`) });
  }

  /** Adds the fakes of an owner, and tells whether they are cooperative. */
  #serve(owner: string): true | undefined {
    for (const what of ADAPTERS) this.#session.host.add(`${owner}.${what}`, this.#fake);
    return (this.#phase >= 4 && isCooperative(owner)) || undefined;
  }
}
