/** Reads the root script. That is the command's own act, and grants the script nothing (CAP 14.2). */
import { isUtf8 } from "node:buffer";
import { closeSync, openSync } from "node:fs";
import { DEFAULT_LIMITS } from "../budgets/resources.ts";
import { errorCode } from "../os/descriptors.ts";
import { CommandError } from "./errors.ts";
import { Reader, stdin } from "./streams.ts";

export const MAX_SOURCE_BYTES: number = Number(DEFAULT_LIMITS.SingleSourceBytes);

export function decodeSource(bytes: Buffer): string {
  if (bytes.length > MAX_SOURCE_BYTES) throw new CommandError(`ソースが上限を超えました (上限: ${MAX_SOURCE_BYTES})`);
  if (!isUtf8(bytes)) throw new CommandError("ソースは UTF-8 で保存してください");
  return bytes.toString();
}

function readBytes(script: string): Buffer {
  if (script === "-") return stdin.rest(MAX_SOURCE_BYTES + 1);
  const descriptor = openSync(script, "r");
  try {
    return new Reader(descriptor).rest(MAX_SOURCE_BYTES + 1);
  } finally {
    closeSync(descriptor);
  }
}

export function readScript(script: string): string {
  let bytes: Buffer;
  try {
    bytes = readBytes(script);
  } catch (error) {
    throw new CommandError(`スクリプトを読めません: ${script} (${errorCode(error)})`);
  }
  return decodeSource(bytes);
}
