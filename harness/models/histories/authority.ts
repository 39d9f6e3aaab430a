/** The sets and registries of a history, and the stamps that tell whose data a script got, and when. */
import type { Grant, HostFunction, Mount } from "../../../adapter/grants.ts";
import type { FsOperation } from "../../../adapter/names.ts";
import { descriptor, u128 } from "../../../fakes/function.ts";
import { FREE } from "../../catalog/costs.ts";
import type { ContextName, SetName } from "./schema.ts";

export interface Rights {
  env?: string[];
  /** Clock, Stdin, ProcessExit and ModuleResolver. */
  process?: true;
  stdout?: true;
  mounts?: Record<string, FsOperation[]>;
  functionIds?: number[];
}

const ALL_BUT_STDOUT: Rights = {
  env: ["KEY"],
  process: true,
  mounts: { default: ["Read", "Write", "Create", "Metadata", "List"], other: ["Read"] },
  functionIds: [1, 2],
};
const FULL: Rights = { ...ALL_BUT_STDOUT, stdout: true };

/** `twin` has the set ID of `full`, with other adapters and data. `none` is a request without a set. */
export const RIGHTS: Record<SetName, Rights> = {
  full: FULL,
  twin: FULL,
  clone: FULL,
  reader: { env: ["OTHER"], stdout: true, mounts: { default: ["Read"] }, functionIds: [1] },
  printer: { stdout: true },
  mute: ALL_BUT_STDOUT,
  empty: {},
  none: {},
};

export type EngineName = "first" | "second";

/** The two registries give the same names other IDs and costs. `late` is only ever added after the build. */
export const REGISTRIES: Record<EngineName, Record<string, { id: number; fuel: number }>> = {
  first: { lookup: { id: 1, fuel: 1000 }, notify: { id: 2, fuel: 0 } },
  second: { notify: { id: 1, fuel: 3000 }, lookup: { id: 2, fuel: 2000 } },
};

export function engineOf(context: ContextName): EngineName {
  return context === "d" ? "second" : "first";
}

/** Each fake is named `OWNER.what`, where the owner is a set or an engine. */
export function ownerOf(set: SetName): string {
  return set === "clone" ? "full" : set;
}

/** Whose adapters may answer with tickets, from Phase 4. */
export function isCooperative(owner: string): boolean {
  return owner === "full" || owner === "first";
}

/** The `nth` answer of a fake in a run. All that one fake gives are equally long, and so cost the same. */
export function stamp(fake: string, run = 0, nth = 0): string {
  return `${fake}-${String(run).padStart(3, "0")}-${String(nth).padStart(2, "0")}`;
}

/** A stamp for an answer that must be a number. */
export function numberStamp(fake: string, run: number, nth = 0): number {
  return fake.charCodeAt(0) * 100_000 + run * 100 + nth;
}

export function stampsIn(text: string): string[] {
  return text.match(/[a-z]+\.[a-z]+-\d{3,}-\d{2,}/g) ?? [];
}

/** Every set has the same policy IDs: an engine must not take an equal ID for the same adapter. */
export function grantsOf(owner: string, rights: Rights, cooperative?: true): Grant[] {
  const { env, process, stdout, mounts, functionIds = [] } = rights;
  const proxy = (kind: "Clock" | "Stdin" | "Stdout" | "ModuleResolver", what: string, id: number): Grant => ({
    kind,
    fake: `${owner}.${what}`,
    policyId: u128(id),
    cooperative,
  });
  const mountOf = ([mount, operations]: [string, FsOperation[]], index: number): Mount => {
    const policy = { policyId: u128(0x10 + index), symlinkPolicy: "DenyAll" } as const;
    return { mount, operations, ...policy, directory: { handle: `${owner}.${mount}`, ...policy, cooperative } };
  };
  const grants = functionIds.map((id): Grant => ({ kind: "HostFunction", id: u128(id) }));
  const entries = env?.map((key) => ({ key, value: stamp(`${owner}.env`), classification: "Public" as const }));
  if (entries) grants.push({ kind: "Environment", entries });
  if (stdout) grants.push(proxy("Stdout", "stdout", 1));
  if (mounts) grants.push({ kind: "Filesystem", mounts: Object.entries(mounts).map(mountOf) });
  if (!process) return grants;
  const adapters = [proxy("Clock", "clock", 2), proxy("Stdin", "stdin", 3), proxy("ModuleResolver", "resolver", 4)];
  return [...grants, ...adapters, { kind: "ProcessExit", policyId: u128(5) }];
}

export function functionsOf(owner: string, registry: (typeof REGISTRIES)["first"], cooperative?: true): HostFunction[] {
  return Object.entries(registry).map(([name, { id, fuel }]) => ({
    fake: `${owner}.${name}`,
    descriptor: descriptor(name, { id: u128(id), cost: { ...FREE, baseFuel: `${fuel}` } }),
    cooperative,
  }));
}

export function mayCall(set: SetName, engine: EngineName, name: string): boolean {
  return RIGHTS[set].functionIds?.includes(REGISTRIES[engine][name]?.id ?? 0) ?? false;
}
