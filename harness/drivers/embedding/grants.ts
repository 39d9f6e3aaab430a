/** Turns a row's grants into fakes, and into the builder calls that hand them to an engine. */

import type { U128 } from "../../../adapter/data.ts";
import type { Grant, Mount } from "../../../adapter/grants.ts";
import { CAPABILITY_KINDS } from "../../../adapter/names.ts";
import { FakeClock } from "../../../fakes/clock.ts";
import { FakeDirectory } from "../../../fakes/directory.ts";
import { u128 } from "../../../fakes/function.ts";
import type { Fake, FakeHost } from "../../../fakes/host.ts";
import { FakeInput } from "../../../fakes/input.ts";
import { FakeOutput } from "../../../fakes/output.ts";
import { FakeResolver } from "../../../fakes/resolver.ts";
import type { Grants, MountSpec } from "../../rows/schema.ts";

/** The first object of a kind has the bare name, so that a row can name it in an order; later ones are numbered. */
export function nameOf(kind: string, serial: number): string {
  return serial === 1 ? kind : `${kind}#${serial}`;
}

/** The fakes behind one capability set. */
export class GrantedFakes {
  /** The set's handle. */
  readonly name: string;
  readonly spec: Grants;
  readonly grants: Grant[] = [];
  readonly handles = new Set<string>();
  readonly directories = new Map<string, FakeDirectory>();
  stdin?: FakeInput;
  stdout?: FakeOutput;
  resolver?: FakeResolver;
  readonly #host: FakeHost;
  readonly #serial: number;

  constructor(spec: Grants, host: FakeHost, serial: number, functionId: (name: string) => U128) {
    this.name = nameOf("capabilities", serial);
    this.spec = spec;
    this.#host = host;
    this.#serial = serial;
    const { env, clock, stdin, stdout, mounts, exit, modules, functions = [] } = spec;
    if (env) {
      const entries = Object.entries(env).map(([key, entry]) =>
        typeof entry === "string" ? { key, value: entry, classification: "Public" as const } : { key, ...entry },
      );
      this.grants.push({ kind: "Environment", entries });
    }
    if (clock) this.#proxy("Clock", "clock", new FakeClock(clock));
    if (stdin !== undefined) this.stdin = this.#proxy("Stdin", "stdin", new FakeInput(stdin));
    if (stdout) this.stdout = this.#proxy("Stdout", "stdout", new FakeOutput());
    if (mounts) this.grants.push({ kind: "Filesystem", mounts: this.#mounts(mounts) });
    if (exit) this.grants.push({ kind: "ProcessExit", policyId: u128(0xe0) });
    if (modules) this.resolver = this.#proxy("ModuleResolver", "resolver", new FakeResolver(modules));
    for (const name of functions) this.grants.push({ kind: "HostFunction", id: functionId(name) });
  }

  #add(name: string, fake: Fake): string {
    const handle = nameOf(name, this.#serial);
    this.#host.add(handle, fake);
    this.handles.add(handle);
    return handle;
  }

  #proxy<F extends Fake>(kind: "Clock" | "Stdin" | "Stdout" | "ModuleResolver", name: string, fake: F): F {
    // Policy IDs repeat from set to set on purpose: an engine must not take an equal ID for the same adapter.
    const policyId = u128(0xa0 + CAPABILITY_KINDS.indexOf(kind));
    this.grants.push({ kind, fake: this.#add(name, fake), policyId, cooperative: this.spec.cooperative });
    return fake;
  }

  #mounts(specs: Record<string, MountSpec>): Mount[] {
    const mounts: Mount[] = [];
    for (const [mount, spec] of Object.entries(specs)) {
      const { operations, files = {}, symlinkPolicy = "DenyAll", osPath, aliasOf } = spec;
      const original = mounts.find((earlier) => earlier.mount === aliasOf);
      if (original) {
        mounts.push({ ...original, mount });
        continue;
      }
      if (osPath === undefined) {
        const fake = new FakeDirectory({ files, symlinkPolicy });
        this.directories.set(mount, fake);
        this.#add(mount, fake);
      }
      const policyId = u128(0x1000 + mounts.length);
      const handle = nameOf(mount, this.#serial);
      const directory = { handle, osPath, policyId, symlinkPolicy, cooperative: this.spec.cooperative };
      mounts.push({ mount, policyId, operations, symlinkPolicy, directory });
    }
    return mounts;
  }
}
