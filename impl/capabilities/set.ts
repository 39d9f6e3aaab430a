/** The authority of one execution: built by the host, then frozen (CAP 3). */
import type { CapabilityKind } from "../../adapter/names.ts";
import { ConfigError, checkId } from "../execution/refusals.ts";
import type { Ticket } from "../execution/ticket.ts";
import type { EnvironmentSnapshot } from "./environment.ts";
import type { FilesystemCapability } from "./filesystem.ts";
import { capabilitySetId } from "./set-id.ts";
import type { Adapter, Clock, Input, ModuleResolver, Output } from "./traits.ts";

export interface Grants {
  Environment?: EnvironmentSnapshot;
  Clock?: Clock<Ticket>;
  Stdin?: Input<Ticket>;
  Stdout?: Output<Ticket>;
  Filesystem?: FilesystemCapability;
  ProcessExit?: Adapter;
  ModuleResolver?: ModuleResolver<Ticket>;
  HostFunction?: readonly bigint[];
}

const GRANTS = new WeakMap<CapabilitySet, Readonly<Grants>>();

/** For the engine alone: the public API has no way to take an adapter out of a set. */
export function grantsOf(set: CapabilitySet): Readonly<Grants> {
  return GRANTS.get(set) ?? {};
}

export class CapabilitySet {
  /** In hex. It correlates policies and authorizes nothing. */
  readonly id: string;

  constructor(grants: Readonly<Grants>) {
    GRANTS.set(this, Object.freeze({ ...grants }));
    this.id = capabilitySetId(grants);
    Object.freeze(this);
  }

  static empty(): CapabilitySet {
    return new CapabilitySet({});
  }

  static builder(): CapabilitySetBuilder {
    return new CapabilitySetBuilder();
  }

  contains(kind: CapabilityKind): boolean {
    return grantsOf(this)[kind] !== undefined;
  }

  clone(): CapabilitySet {
    return new CapabilitySet(grantsOf(this));
  }
}

export class CapabilitySetBuilder {
  readonly #grants: Grants = {};

  environment(snapshot: EnvironmentSnapshot): this {
    return this.#grant("Environment", snapshot);
  }

  clock(clock: Clock<Ticket>): this {
    return this.#grant("Clock", clock);
  }

  stdin(input: Input<Ticket>): this {
    return this.#grant("Stdin", input);
  }

  stdout(output: Output<Ticket>): this {
    return this.#grant("Stdout", output);
  }

  filesystem(filesystem: FilesystemCapability): this {
    return this.#grant("Filesystem", filesystem);
  }

  processExit(policyId: bigint): this {
    return this.#grant("ProcessExit", { policyId });
  }

  moduleResolver(resolver: ModuleResolver<Ticket>): this {
    return this.#grant("ModuleResolver", resolver);
  }

  grantHostFunction(id: bigint): this {
    const granted = this.#grants.HostFunction ?? [];
    checkId("host_function_id", id);
    if (granted.includes(id)) throw new ConfigError("DuplicateCapability", "HostFunction");
    this.#grants.HostFunction = [...granted, id];
    return this;
  }

  /** Nothing done to the builder afterwards reaches the set. */
  build(): CapabilitySet {
    return new CapabilitySet(this.#grants);
  }

  #grant<Kind extends CapabilityKind>(kind: Kind, value: NonNullable<Grants[Kind]>): this {
    if ("policyId" in value) checkId("policy_id", value.policyId);
    if (this.#grants[kind] !== undefined) throw new ConfigError("DuplicateCapability", kind);
    this.#grants[kind] = value;
    return this;
  }
}
