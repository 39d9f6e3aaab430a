import type { HostParams, HostResult, HostValue } from "../adapter/host.ts";
import type { Classification } from "../adapter/names.ts";
import { fromHex, toHex } from "./bytes.ts";
import { type Fake, type FakeHost, ok } from "./host.ts";

export interface ModuleSpec {
  source: string | { hex: string };
  /** Default: the specifier. */
  id?: string;
  classification?: Classification;
  /** The most that one chunk holds. Default: as much as the engine asks for. */
  chunkBytes?: number;
  /** Repeat the source without end. */
  endless?: boolean;
  /** Break the contract: pad each chunk with spaces to one byte more than the engine asked for. */
  oversized?: boolean;
}

/** Modules by specifier, or by `importedBy`. A string is the source. */
export type Modules = Record<string, string | ModuleSpec>;

/** The key of a module that only this importer finds under the specifier. Null is the root. */
export function importedBy(importer: string | null, specifier: string): string {
  return `${specifier} from ${importer ?? "the root"}`;
}

/** The most that a chunk holds, however much an engine asks for. */
const LARGEST_CHUNK = 1 << 20;

export class FakeSource implements Fake {
  /** Bytes handed to the engine. */
  delivered = 0;
  readonly #spec: ModuleSpec;
  readonly #bytes: Buffer;

  constructor(spec: ModuleSpec) {
    this.#spec = spec;
    this.#bytes = typeof spec.source === "string" ? Buffer.from(spec.source) : fromHex(spec.source.hex);
  }

  "source.readChunk"({ maxBytes }: HostParams<"source.readChunk">): HostResult<HostValue<"source.readChunk">> {
    const { chunkBytes = LARGEST_CHUNK, endless, oversized } = this.#spec;
    const asked = Math.min(Number(maxBytes), LARGEST_CHUNK);
    const size = Math.min(asked, chunkBytes);
    const start = endless ? this.delivered % this.#bytes.length : this.delivered;
    const stream = endless ? Buffer.alloc(start + size, this.#bytes) : this.#bytes;
    const chunk = stream.subarray(start, start + size);
    if (chunk.length === 0) return ok({ bytes: null });
    this.delivered += chunk.length;
    return ok({ bytes: toHex(chunk) + (oversized ? "20".repeat(asked + 1 - chunk.length) : "") });
  }
}

export class FakeResolver implements Fake {
  /** Each source opened so far. */
  readonly sources: FakeSource[] = [];
  readonly #modules: Map<string, string | ModuleSpec>;

  constructor(modules: Modules) {
    this.#modules = new Map(Object.entries(modules));
  }

  "resolver.resolve"(
    { specifier: given, importer }: HostParams<"resolver.resolve">,
    host: FakeHost,
  ): HostResult<HostValue<"resolver.resolve">> {
    // An engine may spell out the mount of an unqualified specifier.
    const specifier = this.#modules.has(given) ? given : given.replace(/^@default\//, "");
    const found = this.#modules.get(importedBy(importer, specifier)) ?? this.#modules.get(specifier);
    if (found === undefined) return { status: "notFound" };
    const spec = typeof found === "string" ? { source: found } : found;
    const source = new FakeSource(spec);
    this.sources.push(source);
    const { id = specifier, classification = "Public" } = spec;
    return ok({ id, source: host.open(specifier, source), classification });
  }
}
