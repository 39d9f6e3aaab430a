/** A scratch folder that cannot be written says nothing of the engine, so it ends the run. */
import { statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { CannotRun } from "./errors.ts";

const DISK_CODES = new Set(["ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EIO"]);
/** With less than this left, an engine's own write may be what failed. */
const LEAST_FREE_BYTES = 2 ** 20;

export class DiskFailure extends CannotRun {
  constructor(cause: string) {
    super(`cannot write to the temporary folder ${tmpdir()}: ${cause}. TMPDIR names another`);
  }
}

/** The error as a DiskFailure if it is one, and otherwise as it is. */
export function blamingDisk(error: unknown): unknown {
  const { code = "", syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall && DISK_CODES.has(code) ? new DiskFailure(message) : error;
}

export function checkRoom(folder: string): void {
  const { blocks, bavail, bsize } = statfsSync(folder);
  if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) throw new DiskFailure("its disk is full");
}
