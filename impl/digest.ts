import { createHash } from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** SHA-256 over the specification's big-endian encoding, under a domain name. */
export class Digest {
  readonly #hash = createHash("sha256");

  constructor(domain: string) {
    this.#hash.update(`${domain}\0`);
  }

  tag(tag: number): this {
    return this.#unsigned(tag, 1);
  }

  count(count: number): this {
    return this.#unsigned(count, 8);
  }

  id(id: bigint): this {
    return this.#unsigned(id, 16);
  }

  text(text: string): this {
    this.count(Buffer.byteLength(text)).#hash.update(text);
    return this;
  }

  bytes(hex: string): this {
    this.#hash.update(hex, "hex");
    return this;
  }

  hex(): string {
    return this.#hash.digest("hex");
  }

  #unsigned(value: number | bigint, width: number): this {
    return this.bytes(value.toString(16).padStart(2 * width, "0"));
  }
}
