/** The process's clock, streams and folders as adapters. */
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import type { FsOperation, SymlinkPolicy } from "../../adapter/names.ts";
import {
  AdapterError,
  type Clock,
  type DirectoryHandle,
  type FilesystemRoot,
  type Input,
  type Output,
} from "../engine.ts";
import { errorCode, refusal, sanitized } from "../os/descriptors.ts";
import { openOsDirectory } from "../os/index.ts";
import { unixNanos } from "../system.ts";
import { CommandError } from "./errors.ts";
import { stdin, writeStdout } from "./streams.ts";

const CRLF_BYTES = 2;

/** A non-zero u128 that changes with whatever describes the policy (CAP 3.1). */
export function policyIdOf(...description: unknown[]): bigint {
  return BigInt(`0x${createHash("sha256").update(JSON.stringify(description)).digest("hex").slice(0, 32)}`) | 1n;
}

export const clock: Clock = { policyId: 1n, nowUtc: unixNanos };

export const input: Input = {
  policyId: 2n,
  readLine(_context, maxBytes) {
    const bytes = sanitized(() => stdin.line(maxBytes + CRLF_BYTES));
    if (bytes.length === 0) return null;
    const line = bytes.toString().replace(/\r?\n$/, "");
    if (Buffer.byteLength(line) > maxBytes) throw AdapterError.overLimit(maxBytes);
    if (!isUtf8(bytes)) throw refusal("invalid_encoding");
    return line;
  },
};

export const output: Output = {
  policyId: 3n,
  writeAll: (_context, bytes) => sanitized(() => writeStdout(bytes)),
  flush() {},
};

export const EXIT_POLICY_ID = 4n;

export function openRoot(
  mount: string,
  path: string,
  operations: readonly FsOperation[],
  symlinkPolicy: SymlinkPolicy,
): FilesystemRoot & { adapter: DirectoryHandle } {
  const policyId = policyIdOf(mount, path, operations, symlinkPolicy);
  try {
    return { mount, policyId, operations, symlinkPolicy, adapter: openOsDirectory(path, policyId, symlinkPolicy) };
  } catch (error) {
    throw new CommandError(`ディレクトリを開けません: ${path} (${errorCode(error)})`);
  }
}
