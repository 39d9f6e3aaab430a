/** The fake FileHandle. It holds the inode, so nothing that later happens to the path redirects it. */
import type { U64 } from "../../adapter/data.ts";
import type { HostFailure, HostParams, HostResult, OpenFileRequest, PublicMetadata } from "../../adapter/host.ts";
import { fromHex, toHex } from "../bytes.ts";
import { type Fake, hostError, ok } from "../host.ts";
import { type Entry, kindOf } from "./storage.ts";

export function metadataOf(entry: Entry): PublicMetadata {
  const node = entry.getNode();
  const size = node.isSymlink() ? Buffer.byteLength(node.symlink) : node.getSize();
  return { kind: kindOf(entry), sizeBytes: String(size), readonly: false };
}

/** The stop that an adapter answers in place of a result of `size` that is over the engine's limit. */
export function overLimit(size: number, limit: U64 | null, unit: "Bytes" | "Elements"): HostFailure | undefined {
  if (limit === null || BigInt(size) <= BigInt(limit)) return undefined;
  const resource = unit === "Bytes" ? "HostResponseBytes" : "CollectionElements";
  const failure = { resource, limit, used: "0", reserved: "0", requested: String(size), unit } as const;
  return { status: "control", stop: { kind: "BudgetExceeded", failure: { ...failure, phase: "HostCall" } } };
}

export class FakeFile implements Fake {
  readonly #entry: Entry;
  readonly #request: OpenFileRequest;
  readonly #ignoresLimits: boolean;
  #position = 0;

  constructor(entry: Entry, request: OpenFileRequest, ignoresLimits: boolean) {
    this.#entry = entry;
    this.#request = request;
    this.#ignoresLimits = ignoresLimits;
    if (request.kind !== "ReadExisting" && request.mode === "Truncate") entry.getNode().truncate(0);
  }

  "file.readToEnd"({ maxBytes }: HostParams<"file.readToEnd">): HostResult<{ bytes: string }> {
    if (this.#request.kind !== "ReadExisting") return hostError("not_open_for_reading");
    const rest = this.#entry.getNode().getBuffer().subarray(this.#position);
    const stop = overLimit(rest.length, this.#ignoresLimits ? null : maxBytes, "Bytes");
    if (stop) return stop;
    this.#position += rest.length;
    return ok({ bytes: toHex(rest) });
  }

  "file.write"({ bytes }: HostParams<"file.write">): HostResult<Record<string, never>> {
    if (this.#request.kind === "ReadExisting") return hostError("not_open_for_writing");
    const node = this.#entry.getNode();
    const data = fromHex(bytes);
    if (this.#request.mode === "Append") this.#position = node.getSize();
    this.#position += node.write(data, 0, data.length, this.#position);
    return ok({});
  }

  "file.metadata"(): HostResult<PublicMetadata> {
    return ok(metadataOf(this.#entry));
  }
}
