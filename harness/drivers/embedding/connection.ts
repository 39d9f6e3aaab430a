/** The kit's side of an embedding adapter: it checks everything that crosses, in either direction. */

import type { z } from "zod";
import {
  HOST_METHODS,
  type Host,
  type HostMethod,
  type HostParams,
  type HostReply,
  type HostValue,
} from "../../../adapter/host.ts";
import {
  type Description,
  type EmbeddingAdapter,
  STEPS,
  type Step,
  type StepName,
  type StepParams,
  type StepResult,
} from "../../../adapter/steps.ts";
import { AdapterFault, EngineDied, NotImplemented } from "../../errors.ts";
import { parseFromAdapter } from "./replies.ts";

/** The process that holds the engine, started among the canaries of `harness/canaries.ts`. */
export interface EngineProcess {
  pid: number;
  /** Its working folder. */
  folder: string;
  /** What it has written to its real stdout since the last call. */
  takeStdout(): string;
}

export class Embedding {
  readonly description: Description;
  /** Absent where the engine shares a process that the kit did not start, as under the vitest binding. */
  readonly process: EngineProcess | undefined;
  readonly #adapter: EmbeddingAdapter;
  readonly #host: Host = { call: (method, params) => this.#callBack(method, params) };
  #fakes: Host | undefined;
  /** Kept here because an engine rightly turns a throwing callback into InternalFailure, which would hide it. */
  #callbackError: unknown;

  private constructor(adapter: EmbeddingAdapter, description: Description, process: EngineProcess | undefined) {
    this.#adapter = adapter;
    this.description = description;
    this.process = process;
  }

  static async open(adapter: EmbeddingAdapter, process?: EngineProcess): Promise<Embedding> {
    const unknown: Description = { name: "", languageRevision: "", backends: [], phase: 0, orders: [] };
    const description = await new Embedding(adapter, unknown, process).step("describe", {});
    return new Embedding(adapter, description, process);
  }

  /** Starts a case: drops the engine's objects, and sends its host calls to `fakes` from now on. */
  async begin(fakes: Host): Promise<void> {
    // Dropping a live execution may call back, and that belongs to the case before.
    if (this.offers("reset")) await this.step("reset", {});
    this.#fakes = fakes;
  }

  offers(name: StepName): boolean {
    const listed = name === "describe" || (this.description.steps?.includes(name) ?? true);
    return listed && typeof this.#adapter[name] === "function";
  }

  async step<S extends StepName>(name: S, params: StepParams<S>): Promise<StepResult<S>> {
    if (!this.offers(name)) throw new NotImplemented(`the step \`${name}\``);
    this.#callbackError = undefined;
    let result: unknown;
    try {
      result = await (this.#adapter[name] as Step<S>).call(this.#adapter, params, this.#host);
    } catch (error) {
      if (error instanceof NotImplemented || error instanceof EngineDied || error instanceof AdapterFault) throw error;
      this.#callbackError ??= new AdapterFault(`\`${name}\` threw ${String(error)}`, { cause: error });
    }
    if (this.#callbackError !== undefined) throw this.#callbackError;
    return parseFromAdapter(STEPS[name].result as z.ZodType, result, "the reply to", name) as StepResult<S>;
  }

  #callBack<M extends HostMethod>(method: M, params: HostParams<M>): HostReply<HostValue<M>> {
    try {
      return this.#answer(method, params);
    } catch (error) {
      this.#callbackError ??= error;
      throw error;
    }
  }

  #answer<M extends HostMethod>(method: M, params: HostParams<M>): HostReply<HostValue<M>> {
    if (!Object.hasOwn(HOST_METHODS, method)) throw new AdapterFault(`there is no host method \`${method}\``);
    if (!this.#fakes) throw new AdapterFault(`\`${method}\` was called before any case began`);
    const checked = parseFromAdapter(HOST_METHODS[method].params as z.ZodType, params, "the call to", method);
    const reply = this.#fakes.call(method, checked as HostParams<M>);
    const missing = reply.orders?.find(({ order }) => !this.description.orders.includes(order));
    if (missing) throw new NotImplemented(`the order \`${missing.order}\``);
    return reply;
  }
}
