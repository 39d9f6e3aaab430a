import type { Bytes } from "../adapter/data.ts";

export function toHex(data: string | Uint8Array): Bytes {
  return Buffer.from(data).toString("hex");
}

export function fromHex(bytes: Bytes): Buffer {
  return Buffer.from(bytes, "hex");
}
