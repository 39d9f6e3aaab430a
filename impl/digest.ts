import { hash } from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** SHA-256 over the specification's big-endian encoding, under a domain name. */
export class Digest {
  /** In hex, and hashed at once: an update costs far more than the few bytes that most parts have. */
  #encoded: string;

  constructor(domain: string) {
    this.#encoded = Buffer.from(`${domain}\0`).toString("hex");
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
    return this.count(Buffer.byteLength(text)).bytes(Buffer.from(text).toString("hex"));
  }

  bytes(hex: string): this {
    this.#encoded += hex;
    return this;
  }

  hex(): string {
    return sha256(Buffer.from(this.#encoded, "hex"));
  }

  #unsigned(value: number | bigint, width: number): this {
    return this.bytes(value.toString(16).padStart(2 * width, "0"));
  }
}
