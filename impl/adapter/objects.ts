/** The engine's objects, under the names that the kit gave them. */
import type { HostResult } from "../../adapter/index.ts";
import type {
  CancellationToken,
  CapabilitySet,
  CapabilitySetBuilder,
  CompiledScript,
  DirectoryHandle,
  Engine,
  Execution,
  ExecutionContext,
  HostFunctionRegistryBuilder,
  LinkedScript,
  MonotonicClock,
  Ticket,
} from "../engine.ts";

class Named<T> extends Map<string, T> {
  need(name: string): T {
    const found = this.get(name);
    if (found === undefined) throw new Error(`no object is named ${JSON.stringify(name)}`);
    return found;
  }

  ifNamed(name: string | undefined): T | undefined {
    return name === undefined ? undefined : this.need(name);
  }
}

export class ManualClock implements MonotonicClock {
  nanos = 0n;
  step = 0n;

  now(): bigint {
    this.nanos += this.step;
    return this.nanos - this.step;
  }
}

export class Objects {
  readonly engines = new Named<Engine>();
  readonly registryBuilders = new Named<HostFunctionRegistryBuilder>();
  readonly sets = new Named<CapabilitySet>();
  readonly setBuilders = new Named<CapabilitySetBuilder>();
  readonly directories = new Named<DirectoryHandle<Ticket> & { close?(): void }>();
  readonly contexts = new Named<ExecutionContext>();
  readonly scripts = new Named<CompiledScript>();
  readonly linked = new Named<LinkedScript>();
  readonly tokens = new Named<CancellationToken>();
  readonly clocks = new Named<ManualClock>();
  readonly executions = new Named<Execution>();
  readonly tickets = new Named<{ ticket: Ticket; complete(result: HostResult<unknown>): void }>();
  readonly #originalEnv = new Map<string, string | undefined>();

  setProcessEnv(key: string, value: string | null): void {
    if (!this.#originalEnv.has(key)) this.#originalEnv.set(key, process.env[key]);
    if (value === null) delete process.env[key];
    else process.env[key] = value;
  }

  dispose(): void {
    for (const directory of this.directories.values()) directory.close?.();
    for (const [key, value] of this.#originalEnv) this.setProcessEnv(key, value ?? null);
  }
}
